// The entry points that kernels.py calls. Each takes a number of items and a job, whose fields all have 8 bytes.
#include "search.h"
#include "training.h"

// An item is a player.
struct Play {
    Settings settings;
    Player* players;
    u64 steps, seed;

    INLINE void operator()(u64 item) const {
        if (!players[item].game.seed) players[item].game.seed = seed + (item << 40);
        Search{settings, players[item]}.run(steps);
    }
};

// The next three answer for single positions, so that tests can compare them with the engine.

struct Children {
    const Position* positions;
    // [position][MAX_MOVES].
    Position* children;
    int* counts;

    INLINE void operator()(u64 item) const {
        Move moves[MAX_MOVES];
        counts[item] = legal_moves(positions[item], moves);
        for (int i = 0; i < counts[item]; i++) children[MAX_MOVES * item + i] = play(positions[item], moves[i]);
    }
};

struct Probe {
    Tables tables;
    const Position* positions;
    u8* results;

    INLINE void operator()(u64 item) const { results[item] = tables.probe(positions[item]); }
};

// On a GPU, the items must fill whole warps.
struct Evaluate {
    Network network;
    const Position* positions;
    int* scores;

    INLINE void operator()(u64 item) const { scores[item] = network.evaluate(positions[item], true); }
};

#ifdef __CUDACC__
// device.py gives each multiprocessor six blocks of players. From four to eight, the speed differs by under 4%.
__global__ void __launch_bounds__(THREADS_PER_BLOCK, 6) play_kernel(const __grid_constant__ Play job) {
    job(blockIdx.x * (u64)THREADS_PER_BLOCK + threadIdx.x);
}

// Every lane must play, since the warps vote.
int for_each(u64 players, Play job) {
    if (players % THREADS_PER_BLOCK) return cudaErrorInvalidConfiguration;
    play_kernel<<<players / THREADS_PER_BLOCK, THREADS_PER_BLOCK>>>(job);
    return cudaGetLastError();
}
#endif

// Returns -1 if the caller's fields do not make the job.
#define ENTRY(Job)                                                   \
    extern "C" int run_##Job(u64 items, const Job* job, u64 bytes) { \
        return bytes == sizeof(Job) ? for_each(items, *job) : -1;    \
    }

ENTRY(Play)
ENTRY(TablePass)
ENTRY(Describe)
ENTRY(FirstLayer)
ENTRY(UpdatePatterns)
ENTRY(Children)
ENTRY(Probe)
ENTRY(Evaluate)

extern "C" int player_bytes() { return sizeof(Player); }
