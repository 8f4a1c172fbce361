// What lets one source build with nvcc for a GPU, and with a C++ compiler for the CPU.
#pragma once
#include <math.h>
#include <stdint.h>

using u64 = unsigned long long;
using u32 = unsigned;
using u8 = unsigned char;

constexpr int WARP = 32, THREADS_PER_BLOCK = 128;

#ifdef __CUDACC__
#define INLINE __device__ __forceinline__
#define NOINLINE __device__ __noinline__
#define UNROLL(times) _Pragma(STRING(unroll times))
#define STRING(text) #text

INLINE int count(u64 set) { return __popcll(set); }
INLINE int lowest(u64 set) { return 63 - __clzll(set & -set); }
INLINE u64 reversed(u64 set) { return __brevll(set); }
INLINE int own_lane() { return threadIdx.x % WARP; }
INLINE u32 lanes_with(bool condition) { return __ballot_sync(~0u, condition); }
template <class T> INLINE T from_lane(T value, int lane) { return __shfl_sync(~0u, value, lane); }
INLINE void sync_warp() { __syncwarp(); }
INLINE u64 fetch_add(u64* counter, u64 amount) { return atomicAdd(counter, amount); }
template <class T> INLINE T load(const T* from) { return __ldg(from); }

template <class T> INLINE T& shared_by_warp() {
    __shared__ T of_warps[THREADS_PER_BLOCK / WARP];
    return of_warps[threadIdx.x / WARP];
}

// Each lane does its own part, and sees afterwards what the others wrote.
template <class Part> INLINE int sum_of_lanes(Part part) {
    int own = part(own_lane());
    sync_warp();
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(~0u, own);
#else
    for (int distance = 1; distance < WARP; distance *= 2) own += __shfl_xor_sync(~0u, own, distance);
    return own;
#endif
}

INLINE void atomic_add(float4* to, float4 by) {
#if __CUDA_ARCH__ >= 900
    atomicAdd(to, by);
#else
    atomicAdd(&to->x, by.x), atomicAdd(&to->y, by.y), atomicAdd(&to->z, by.z), atomicAdd(&to->w, by.w);
#endif
}

// Adds to `sum` the products of four unsigned bytes with four signed ones.
INLINE int dot4(u32 inputs, int weights, int sum) {
    asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(inputs), "r"(weights));
    return sum;
}

template <class Job> __global__ void each_kernel(u64 items, Job job) {
    u64 item = blockIdx.x * (u64)blockDim.x + threadIdx.x;
    if (item < items) job(item);
}

// Returns CUDA's error code.
template <class Job> int for_each(u64 items, Job job) {
    each_kernel<<<(items + THREADS_PER_BLOCK - 1) / THREADS_PER_BLOCK, THREADS_PER_BLOCK>>>(items, job);
    return cudaGetLastError();
}
#else
#include <algorithm>
#define INLINE inline
#define NOINLINE inline
#define UNROLL(times)
using std::max;
using std::min;

template <class T> struct Four { T x, y, z, w; };
using int4 = Four<int>;
using float4 = Four<float>;

INLINE int count(u64 set) { return __builtin_popcountll(set); }
INLINE int lowest(u64 set) { return __builtin_ctzll(set); }
// An item has its warp to itself, and does the parts of all lanes.
INLINE int own_lane() { return 0; }
INLINE u32 lanes_with(bool condition) { return condition; }
template <class T> INLINE T from_lane(T value, int) { return value; }
INLINE void sync_warp() {}
INLINE u64 fetch_add(u64* counter, u64 amount) { return (*counter += amount) - amount; }
template <class T> INLINE T load(const T* from) { return *from; }
INLINE void atomic_add(float4* to, float4 by) { *to = {to->x + by.x, to->y + by.y, to->z + by.z, to->w + by.w}; }

template <class T> INLINE T& shared_by_warp() {
    static T only;
    return only;
}

template <class Part> INLINE int sum_of_lanes(Part part) {
    int sum = 0;
    for (int lane = 0; lane < WARP; lane++) sum += part(lane);
    return sum;
}

INLINE u64 reversed(u64 set) {
    set = (set & 0x5555555555555555) << 1 | (set >> 1 & 0x5555555555555555);
    set = (set & 0x3333333333333333) << 2 | (set >> 2 & 0x3333333333333333);
    return __builtin_bswap64((set & 0x0F0F0F0F0F0F0F0F) << 4 | (set >> 4 & 0x0F0F0F0F0F0F0F0F));
}

INLINE int dot4(u32 inputs, int weights, int sum) {
    for (int shift = 0; shift < 32; shift += 8) sum += (int)(inputs >> shift & 255) * (int8_t)(weights >> shift);
    return sum;
}

template <class Job> int for_each(u64 items, Job job) {
    for (u64 item = 0; item < items; item++) job(item);
    return 0;
}
#endif

INLINE u64 lowest_bit(u64 set) { return set & -set; }
INLINE int clamp(int value, int low, int high) { return min(max(value, low), high); }
