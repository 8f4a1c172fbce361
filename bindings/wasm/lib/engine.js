import { newFlag, raise } from "./flag.js";
import { Game, stateOf, toMoves } from "./game.js";
import { integer, seconds } from "./numbers.js";
import { Remote } from "./remote.js";

/** @import { Move } from "./game.js" */

/**
 * The first limit reached ends a search. Without a limit, it may run until `signal` aborts it.
 * @typedef {object} SearchOptions
 * @property {number} [depth]
 * @property {number} [nodes]
 * @property {number} [time] in seconds
 * @property {number} [clock] the seconds on the mover's clock, from which the engine budgets this move
 * @property {number} [increment] the seconds that the clock gains after each move
 * @property {number} [lines] how many of the best moves get a line (MultiPV)
 * @property {number} [skill] from 1, a beginner, to 20, the full engine
 * @property {number} [seed] makes the mistakes of a lower skill repeatable
 * @property {(report: Report) => void} [progress] is called after each iteration
 * @property {AbortSignal} [signal] ends the search, which then gives the best move so far
 */

/**
 * @typedef {object} Line
 * @property {number} score
 * @property {Move[]} moves
 */

/**
 * @typedef {object} Report
 * @property {Move | null} best the move to play, if there is a legal one
 * @property {number} score in men, for the side to move. Beyond 80, a win is proven
 * @property {Line[]} lines the line to play comes first
 * @property {number} depth
 * @property {number} nodes
 * @property {number} time in seconds
 */

/** @type {typeof seconds} */
const largeInteger = (name, value) => integer(name, value, Number.MAX_SAFE_INTEGER);

/** @type {Map<string, typeof seconds>} */
const CHECKS = new Map([
  ["depth", integer],
  ["nodes", largeInteger],
  ["time", seconds],
  ["clock", seconds],
  ["increment", seconds],
  ["lines", integer],
  ["skill", integer],
  ["seed", largeInteger],
]);

/** Searches games of any variant in a worker, one after the other, and keeps its transposition table until `newGame`. */
export class Engine {
  #hashMib;
  #remote;

  /** @param {{ hashMib?: number }} [options] the size of the transposition table; 64 by default */
  constructor({ hashMib, ...others } = {}) {
    for (const name in others) throw new TypeError(`an engine has no option ${name}`);
    this.#hashMib = hashMib === undefined ? undefined : integer("hashMib", hashMib);
    this.#remote = new Remote();
  }

  /**
   * @param {Game} game
   * @param {SearchOptions} [options]
   * @returns {Promise<Report>}
   */
  async search(game, { progress, signal, ...limits } = {}) {
    for (const [name, value] of Object.entries(limits)) {
      const check = CHECKS.get(name);
      if (!check) throw new TypeError(`a search has no option ${name}`);
      if (value !== undefined) check(name, value);
    }
    const request = { ...this.#request(game), limits: JSON.stringify(limits), reportsProgress: Boolean(progress) };
    const stop = signal && newFlag();
    const halt = () => stop && raise(stop);
    if (signal?.aborted) halt();
    signal?.addEventListener("abort", halt);
    try {
      return toReport(await this.#remote.call("search", { ...request, stop }, (text) => progress?.(toReport(text))));
    } finally {
      signal?.removeEventListener("abort", halt);
      halt();
    }
  }

  /**
   * The static evaluation, in men, for the side to move. It means little while a capture is pending.
   * @param {Game} game
   * @returns {Promise<number>}
   */
  async evaluate(game) {
    return this.#remote.call("evaluate", this.#request(game));
  }

  /**
   * The result for the side to move with perfect play, or null if no endgame table has the position.
   * @param {Game} game
   * @returns {Promise<"win" | "draw" | "loss" | null>}
   */
  async probe(game) {
    return (await this.#remote.call("probe", this.#request(game))) ?? null;
  }

  /** Clears the transposition table and all else that searches have learned. */
  async newGame() {
    await this.#remote.call("newGame", {});
  }

  /** Ends the worker and frees its memory. Pending calls are rejected. */
  close() {
    this.#remote.close(new Error("the engine is closed"));
  }

  /** @param {Game} game */
  #request(game) {
    if (!(game instanceof Game)) throw new TypeError("the engine takes a Game");
    return { game: stateOf(game), hashMib: this.#hashMib };
  }
}

/**
 * @param {string} text
 * @returns {Report}
 */
function toReport(text) {
  const report = JSON.parse(text, (key, value) => (key === "moves" ? toMoves(value) : value));
  return { best: report.lines[0]?.moves[0] ?? null, ...report };
}
