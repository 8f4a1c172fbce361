// A small copy of the engine's search as a state machine, so that a warp's 32 games take each step together.
#pragma once
#include "player.h"

struct Search {
    static constexpr int INFINITE = 30000, MAX_DEPTH = 16;
    static constexpr u32 TT_PRIORITY = 0xFFFF, USUAL_PRIORITY = 1000, NEVER_REDUCED_PRIORITY = 1150;

    const Settings& settings;
    Player& player;
    enum { ROOT, ENTER, EVALUATE, EXPAND, RETURN, DESCEND } state = ROOT;

    // The node that is being entered.
    Position position = {};
    int alpha = 0, beta = 0, depth = 0, side = 0, king_plies = 0, score = 0, capture_count = 0, tt_place = NO_PLACE;
    // The forced captures since its parent's move.
    int forced = 0;
    bool is_sacrifice = false, is_threatened = false;

    // The search of one move.
    int ply = 0, stack_top = 0, nodes = 0, node_limit = 0, root_depth = 0, root_place = NO_PLACE;
    u32 total_nodes = 0;

    // Plays on. A search that the last step leaves unfinished begins again at the next call.
    INLINE void run(u64 steps) {
        node_limit = player.game.nodes;
        if (!node_limit) player.game.begin(), node_limit = settings.nodes;
        for (u64 step = 0; step < steps; step++) {
            sync_warp();
            if (state == ROOT) begin_iteration();
            sync_warp();
            if (state == ENTER) enter();
            sync_warp();
            int evaluation = settings.network.evaluate(position, state == EVALUATE);
            if (state == EVALUATE) prune(evaluation);
            sync_warp();
            if (state == EXPAND) expand();
            sync_warp();
            while (state == RETURN && ply) back_up();
            if (state == RETURN) end_iteration();
            sync_warp();
            if (state == DESCEND) descend();
        }
        fetch_add(&settings.counters->nodes, total_nodes);
    }

    INLINE void settle(int value) { score = value, state = RETURN; }
    INLINE void expand_unevaluated() { score = -INFINITE, state = EXPAND; }

    INLINE void begin_iteration() {
        position = player.game.position, side = player.game.side, king_plies = player.game.king_plies;
        alpha = -INFINITE, beta = INFINITE, depth = ++root_depth;
        ply = stack_top = forced = 0, is_sacrifice = false, state = ENTER;
    }

    // A search ends with an iteration, when its nodes are spent.
    INLINE void end_iteration() {
        bool has_move = stack_top;
        root_place = has_move ? player.frames[0].best_place : NO_PLACE, state = ROOT;
        if (has_move && nodes < node_limit && root_depth < MAX_DEPTH && abs(score) <= MAX_EVALUATION) return;
        player.game.take(settings, score, has_move ? player.move_at(player.frames[0], root_place) : 0, has_move);
        total_nodes += nodes, nodes = root_depth = 0, node_limit = player.game.nodes, root_place = NO_PLACE;
    }

    // Plays a forced capture, or else decides what the node needs.
    INLINE void enter() {
        capture_count = has_capture(position) ? captures(position, player.captures + stack_top) : 0;
        if (capture_count == 1 && ply) {
            int old_alpha = alpha;
            position = play(position, player.captures[stack_top]);
            alpha = -beta, beta = -old_alpha, side ^= 1, king_plies = 0, forced++;
            return;
        }
        state = EVALUATE, nodes++, tt_place = ply ? NO_PLACE : root_place;
        if (ply) player.frames[ply - 1].sign = forced & 1 ? 1 : -1;
        is_threatened = !capture_count && has_threat(position);
        bool has_room = ply < MAX_FRAMES - 1 && stack_top < MOVE_STACK - 3 * MAX_MOVES && nodes < 24 * node_limit;
        if (!has_room && ply) depth = -1;
        // A threat at the horizon is answered, if it comes just after a free choice.
        if (depth == 0 && is_threatened && !forced && ply <= 2 * root_depth + 4) depth = 1;
        classify();
        if (depth > 0 && state != RETURN && tt_place == NO_PLACE) tt_probe();
        // A threatened node stands pat, so this ends the quiescence search.
        if (!has_room && !capture_count) is_threatened = true;
    }

    INLINE void classify() {
        if (is_sacrifice && forced + (capture_count > 0) < 2) {
            // Nothing was taken back, so the sacrifice fails.
            settle(forced & 1 ? -INFINITE : INFINITE);
        } else if (capture_count) {
            expand_unevaluated();
            if (ply >= MAX_FRAMES - 1 || stack_top >= MOVE_STACK - 2 * MAX_MOVES) settle(0);
        } else if (!has_quiet_move(position)) {
            settle(ply - WIN_SCORE);
        } else if (count(occupied(position)) <= (int)settings.tables.max_pieces) {
            Wdl result = settings.tables.probe(position);
            settle(result == DRAW ? 0 : result == WIN ? TABLE_WIN_SCORE - ply : ply - TABLE_WIN_SCORE);
        } else if (depth > 0 && (is_threatened || beta - alpha > 1 || depth > 4)) {
            expand_unevaluated();
        }
    }

    INLINE void tt_probe() {
        u64 key = tt_key(position, king_plies);
        TtEntry entry = player.tt_entry(key);
        if (entry.check != tt_check(key)) return;
        tt_place = entry.best_place;
        bool is_bound = entry.score >= beta ? entry.is_lower_bound : entry.is_upper_bound;
        if (beta - alpha == 1 && entry.depth >= depth && is_bound) settle(entry.score);
    }

    INLINE void tt_store(const Frame& frame) {
        u64 key = tt_key(frame.position, frame.king_plies);
        bool is_lower_bound = frame.best_place != NO_PLACE, is_upper_bound = frame.best_score < frame.beta;
        player.tt_entry(key) = {tt_check(key),  frame.best_score, frame.depth,
                                is_lower_bound, is_upper_bound,   frame.best_place};
    }

    // Reverse futility pruning, razoring and the stand pat.
    INLINE void prune(int evaluation) {
        score = evaluation * (128 - king_plies) / 128, state = EXPAND;
        if (depth > 0 && abs(beta) <= MAX_EVALUATION && score - depth * MAN / 5 >= beta) {
            settle(score - depth * MAN / 5);
        } else if (depth > 0 && depth <= 3 && abs(alpha) <= MAX_EVALUATION && score + 14 * MAN / 10 <= alpha) {
            depth = -1;
        }
        if (depth <= 0 && (score >= beta || is_threatened || position.kings)) state = RETURN;
    }

    INLINE void push_move(int place, u32 priority, u32 squares) {
        player.ranked[stack_top + place] = (place == tt_place ? TT_PRIORITY : priority) << 16 | squares;
    }

    // Returns their number. The quiescence search has only the sacrifices.
    INLINE int push_quiet_moves() {
        int moves = 0;
        for (int step = 6; step <= 7; step++) {
            u64 offers = offering_men(position, step);
            for (u64 rest = depth > 0 ? movable_men(position, step) : offers; rest; rest &= rest - 1) {
                u32 origin = lowest(rest), squares = origin << 8 | (origin - step), priority = USUAL_PRIORITY;
                bool is_offer = offers >> origin & 1, crowns = origin < 12;
                if (depth > 0) priority += player.history(side, squares) - 40 * is_offer + 300 * crowns;
                push_move(moves++, priority, squares);
            }
        }
        for (u64 kings = position.own & position.kings; kings; kings &= kings - 1) {
            for (u64 rest = king_targets(position, lowest_bit(kings)); rest && moves < MAX_MOVES; rest &= rest - 1) {
                push_move(moves++, USUAL_PRIORITY - 10, lowest(kings) << 8 | lowest(rest));
            }
        }
        return moves;
    }

    INLINE void expand() {
        for (int place = 0; place < capture_count; place++) push_move(place, USUAL_PRIORITY - place, 0);
        int moves = capture_count ? capture_count : push_quiet_moves(), best_score = depth > 0 ? -INFINITE : score;
        state = moves ? DESCEND : RETURN;
        if (!moves) return;
        Frame frame = {};
        frame.position = position, frame.side = side, frame.king_plies = king_plies, frame.depth = depth;
        frame.alpha = max(alpha, best_score), frame.beta = beta, frame.is_pv = beta - alpha > 1;
        frame.first_move = stack_top, frame.moves = moves, frame.has_captures = capture_count > 0;
        frame.best_score = best_score, frame.best_place = NO_PLACE, frame.reduction = -1;
        player.frames[ply++] = frame, stack_top += moves;
    }

    // Gives a child's score to its parent, which searches that move again, goes on, or returns in its turn.
    INLINE void back_up() {
        Frame frame = player.frames[ply - 1];
        int value = frame.sign * score;
        state = DESCEND;
        if (value > frame.alpha && frame.reduction > 0) {
            frame.reduction = 0;
        } else if (value > frame.alpha && value < frame.beta && frame.is_null_window) {
            frame.is_null_window = false;
        } else {
            frame.reduction = -1, frame.best_score = max((int)frame.best_score, value);
            if (value > frame.alpha) frame.alpha = value, frame.best_place = frame.current;
            update_history(frame, value >= frame.beta);
            if (value >= frame.beta || frame.tried == frame.moves) {
                if (frame.depth > 0) tt_store(frame);
                if (ply > 1) stack_top = frame.first_move;
                settle(frame.best_score);
            }
        }
        player.frames[ply - 1] = frame;
        ply -= state == RETURN;
    }

    INLINE void update_history(const Frame& frame, bool is_cutoff) {
        if (frame.depth <= 0 || frame.has_captures || frame.position.kings) return;
        if (!is_cutoff && !frame.is_pv && frame.tried > 2) return;
        int8_t& history = player.history(frame.side, player.ranked[frame.first_move + frame.current]);
        if (is_cutoff || frame.is_pv) {
            history += ((frame.best_place == frame.current ? 120 : -40) - history) / 8;
        } else {
            history += (-40 - history) / 16;
        }
    }

    // Picks the move of the highest priority, and sets its window and its late move reduction.
    INLINE void pick_move(Frame& frame) {
        RankedMove* moves = player.ranked + frame.first_move;
        u32 best = 0;
        for (int place = 0; place < frame.moves; place++) best = max(best, (moves[place] & 0xFFFF0000) | (255 - place));
        frame.current = 255 - (best & 255), moves[frame.current] &= 0xFFFF;
        frame.is_null_window = frame.tried && frame.depth > 0;
        bool is_late = frame.tried > frame.is_pv && !frame.has_captures && best >> 16 < NEVER_REDUCED_PRIORITY;
        frame.reduction = frame.depth > 1 && is_late ? 1 + (frame.depth > 3 && frame.tried > 3 && !frame.is_pv) : 0;
        frame.tried++;
    }

    INLINE void descend() {
        Frame frame = player.frames[ply - 1];
        if (frame.reduction < 0) pick_move(frame), player.frames[ply - 1] = frame;
        Move move = player.move_at(frame, frame.current);
        king_plies = !frame.has_captures && move & frame.position.kings ? frame.king_plies + 1 : 0;
        position = play(frame.position, move), side = frame.side ^ 1, forced = 0;
        is_sacrifice = frame.depth <= 0 && !frame.has_captures;
        beta = -frame.alpha, alpha = frame.is_null_window ? beta - 1 : -frame.beta;
        depth = frame.depth > 0 ? frame.depth - 1 - frame.reduction : -1, state = ENTER;
    }
};
