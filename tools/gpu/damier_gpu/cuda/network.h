// The engine's deep network of 128 units in its integer arithmetic. A warp evaluates one position at a time, so that
// its loads are adjacent. selfplay.py lays out the weights.
#pragma once
#include "inputs.h"

// Scores are four times as fine as the engine's, since they become labels.
constexpr int MAN = 400, SCORE_PER_LOGIT = 200, MAX_EVALUATION = 8000;
// A lane has a quad of the first layer's units, and one of the second's.
constexpr int WIDTH = 4 * WARP, SECOND_WIDTH = WARP;

// What the lanes of a warp pass to each other.
struct alignas(16) Exchange {
    u32 pattern_rows[WARP][WINDOWS];
    // The second layer's inputs, a byte each.
    u32 activations[WARP];
};

struct Network {
    // [pattern row][unit]: bytes, raised by 128.
    const u32* patterns;
    // [piece row][unit]: 16 bits, raised by 512, and each four in the order 0, 2, 1, 3.
    const u64* pieces;
    // [layer stack][group of 16 first-layer units][second-layer unit][unit in the group]: bytes.
    const int4* second;
    // [layer stack][second-layer unit].
    const int* second_biases;
    // [output bucket][unit of either layer].
    const int8_t* head;
    // [output bucket][constant, lead in men, lead in kings].
    const int* direct;

    static constexpr int ONE = 128, INPUT_SCALE = 255, LOGIT_SCALE = INPUT_SCALE * 128;

    // Every lane of the warp must call this. Those that want it get the score of their own position.
    INLINE int evaluate(Position p, bool is_wanted) const {
        Exchange& exchange = shared_by_warp<Exchange>();
        UNROLL(16) for (int i = 0; i < WINDOWS; i++) exchange.pattern_rows[own_lane()][i] = pattern_row(p, i);
        sync_warp();
        int bucket = is_wanted ? output_bucket(p) : 0, total = 0;
        for (u32 waiting = lanes_with(is_wanted); waiting; waiting &= waiting - 1) {
            int owner = lowest(waiting), sum = layers(p, bucket, owner, exchange);
            if (owner == own_lane()) total = sum;
        }
        const int* weights = direct + 3 * bucket;
        int logit = (long long)total * INPUT_SCALE >> 14;
        logit += load(weights) + load(weights + 1) * lead(p, ~p.kings) + load(weights + 2) * lead(p, p.kings);
        return clamp((long long)logit * SCORE_PER_LOGIT / LOGIT_SCALE, -MAX_EVALUATION, MAX_EVALUATION);
    }

    // The squared clipped ReLU.
    static INLINE int activate(int sum) { return clamp(sum, 0, ONE) * clamp(sum, 0, ONE); }

    // Both layers' part of the output, for the position and the bucket of the lane `owner`.
    INLINE int layers(Position p, int own_bucket, int owner, Exchange& exchange) const {
        int bucket = from_lane(own_bucket, owner), stack = layer_stack(bucket);
        // The network reads the pieces only where there is a king.
        Position pieces_of_owner = {};
        if (stack >= FIRST_STACK_WITH_KINGS) {
            pieces_of_owner = {from_lane(p.own, owner), from_lane(p.enemy, owner), from_lane(p.kings, owner)};
        }
        const int8_t* output_weights = head + (WIDTH + SECOND_WIDTH) * bucket;
        int first = sum_of_lanes([&](int quad) {
            int4 sums = accumulate(exchange.pattern_rows[owner], pieces_of_owner, bucket, quad);
            return first_layer(sums, load((const int*)output_weights + quad), exchange.activations[quad]);
        });
        return first + sum_of_lanes([&](int unit) {
                   return second_layer(exchange.activations, stack, unit) * load(output_weights + WIDTH + unit);
               });
    }

    // Sums a quad of each row, two units to a word: units 0 and 2 in `even`, and 1 and 3 in `odd`.
    INLINE int4 accumulate(const u32* pattern_rows, Position p, int bucket, int quad) const {
        u64 piece_sums = load(pieces + WARP * bucket + quad);
        u32 even = 0, odd = 0;
        UNROLL(16) for (int window = 0; window < WINDOWS; window++) {
            u32 bytes = load(patterns + (WARP * pattern_rows[window] + quad));
            even += bytes & 0xFF00FF, odd += bytes >> 8 & 0xFF00FF;
        }
        int raised = WINDOWS * 128 + 512;
        for (u64 rest = pieces_with_rows(p); rest; rest &= rest - 1, raised += 512) {
            piece_sums += load(pieces + WARP * piece_row(p, layer_stack(bucket), lowest(rest)) + quad);
        }
        even += (u32)piece_sums, odd += piece_sums >> 32;
        auto lowered = [raised](u32 sum) { return (int)(sum & 0xFFFF) - raised; };
        return {lowered(even), lowered(odd), lowered(even >> 16), lowered(odd >> 16)};
    }

    // Writes a quad's inputs to the second layer, and returns its part of the output.
    static INLINE int first_layer(int4 quad, int output_weights, u32& activations) {
        int sums[4] = {quad.x, quad.y, quad.z, quad.w}, total = 0;
        u32 bytes = 0;
        UNROLL(4) for (int i = 0; i < 4; i++) {
            total += activate(sums[i]) * (int8_t)(output_weights >> 8 * i);
            bytes |= (u32)(activate(sums[i]) + 128) >> 8 << 8 * i;
        }
        activations = bytes;
        return total;
    }

    INLINE int second_layer(const u32* inputs, int stack, int unit) const {
        constexpr int GROUPS = WIDTH / 16;
        const int4* rows = second + SECOND_WIDTH * GROUPS * stack + unit;
        int sum = 64 * load(second_biases + SECOND_WIDTH * stack + unit) + 16;
        UNROLL(8) for (int group = 0; group < GROUPS; group++, inputs += 4) {
            int4 row = load(rows + SECOND_WIDTH * group);
            sum = dot4(inputs[3], row.w, dot4(inputs[2], row.z, dot4(inputs[1], row.y, dot4(inputs[0], row.x, sum))));
        }
        return activate(sum >> 5);
    }
};
