// The shapes of the server's answers. docs/web.md explains their fields.

/** @typedef {"white" | "black"} Side */
/** @typedef {"easy" | "medium" | "hard"} Level */
/** @typedef {{stops: number[], victims: number[]}} Route */

/**
 * @typedef {object} Move
 * @property {string} hub
 * @property {string} pdn
 * @property {[Route, ...Route[]]} routes
 * @property {boolean} crowns
 * @property {boolean} passes_far_row
 * @property {string} board
 */

/** @typedef {{fen: string, board: string, first: Side, moves: Move[]}} Line */
/** @typedef {"5-moves" | "16-moves" | "25-moves" | "move-limit"} CountedRule */
/** @typedef {{rule: CountedRule, plies: number, limit: number}} Count */

/**
 * @typedef {object} Ending
 * @property {"win" | "draw" | "loss"} outcome
 * @property {"no-pieces" | "blocked" | "resigned" | "repetition" | CountedRule} reason
 * @property {number} base
 * @property {number} per_piece
 * @property {number} pieces
 * @property {number} points
 */

/**
 * @typedef {object} GameState
 * @property {string} id
 * @property {number} revision
 * @property {Level} level
 * @property {Side} side
 * @property {string} day
 * @property {{nickname: string, ranked: boolean} | null} daily
 * @property {Move[]} legal
 * @property {Count[]} counts
 * @property {boolean} can_take_back
 * @property {Ending | null} ending
 */

/** @typedef {Line & GameState} Game */
/** @typedef {{today: string, game: Game | null, daily: Game | null}} Me */
/** @typedef {{place: number, nickname: string, points: number, own: boolean}} Entry */

/**
 * @typedef {object} Ranking
 * @property {string} day
 * @property {number} players
 * @property {Entry[]} rows
 * @property {Entry | null} own
 * @property {string | null} earlier
 * @property {string | null} later
 */

/** @typedef {Line & {game: number, games: {white: string | null, black: string | null, fault: string | null}[]}} Pasted */
/** @typedef {{hub: string, pdn: string}} Written */
/** @typedef {{score: number, win: number, draw: number, loss: number, expected: number}} Evaluation */
/** @typedef {Evaluation & {moves: [Written, ...Written[]]}} ScoredLine */
/** @typedef {"inaccuracy" | "mistake" | "blunder"} Judgement */
/** @typedef {{gives: number, takes: number}} Shot */

/**
 * @typedef {object} MoveReview
 * @property {string} number
 * @property {Written} played
 * @property {Evaluation} before
 * @property {Evaluation} after
 * @property {Judgement | null} judgement
 * @property {[Written, ...Written[]]} best
 * @property {Shot | null} missed_shot
 * @property {Shot | null} allowed_shot
 */

/** @typedef {{accuracy: number | null, inaccuracies: number, mistakes: number, blunders: number}} Summary */
/** @typedef {{moves: MoveReview[], white: Summary, black: Summary}} Review */

/**
 * What a screen is given: the rest of its address, and a signal that fires when the player leaves it.
 * @typedef {{argument: string, signal: AbortSignal}} Visit
 */

export {};
