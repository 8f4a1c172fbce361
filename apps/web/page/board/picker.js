// Turns the user's taps into one of the legal moves that the server listed.

/** @import {Move, Route, Side} from "../types.js" */
/** @import {Board} from "./board.js" */
import { t } from "../language.js";
import { captureNotice, origin, owner, target } from "../line.js";
import { listen } from "./gestures.js";

/** @typedef {{move: Move, route: Route}} Path */

export class Picker {
  #board;
  #play;
  #notify;
  /** @type {Move[]} */
  #legal = [];
  /** @type {Side} */
  #side = "white";
  /** The square of the Frisian king that may not move again, or 0. */
  #barred = 0;
  #selected = 0;
  /** The selected piece's routes that agree with the taps so far. @type {Path[]} */
  #paths = [];
  /** Whether the player must now tell apart captures that end on one square. */
  #choosing = false;

  /**
   * @param {Board} board
   * @param {(move: Move, route: Route, dropped: boolean) => unknown} play
   * @param {(notice: string) => void} notify
   */
  constructor(board, play, notify) {
    this.#board = board;
    this.#play = play;
    this.#notify = notify;
    listen(board, {
      tap: (square) => this.#tap(square),
      lift: (square) => this.#select(square),
      drop: (square) => this.#advance(square, true),
      cancel: () => this.#select(0),
    });
  }

  /** @param {{legal: Move[], barred?: number | null} | null} position none while it is not the player's turn @param {Side} side */
  offer(position, side) {
    const legal = position?.legal ?? [];
    this.#legal = legal;
    this.#barred = position?.barred ?? 0;
    this.#side = side;
    const origins = legal.map(origin);
    this.#board.mark({ movable: origins, ringed: captureNotice(legal) ? origins : [] });
    this.#select(0);
  }

  /** @param {number} square */
  #tap(square) {
    if (this.#legal.length === 0 || this.#advance(square, false)) return;
    if (this.#select(square === this.#selected ? 0 : square)) return this.#notify("");
    const isStuck = owner(this.#board.contents[square - 1]) === this.#side && !this.#legal.map(origin).includes(square);
    const why = captureNotice(this.#legal) ? t.cannotMove : square === this.#barred ? t.barred : t.blocked;
    this.#notify(isStuck ? why : "");
  }

  /** @param {number} square 0 for none */
  #select(square) {
    const moves = this.#legal.filter((move) => origin(move) === square);
    this.#paths = moves.flatMap((move) => move.routes.map((route) => ({ move, route })));
    this.#selected = moves.length > 0 ? square : 0;
    this.#choosing = false;
    this.#markChoices();
    return moves.length > 0;
  }

  /** Handles a tap on a highlighted square, and returns whether it was one. @param {number} square @param {boolean} dropped */
  #advance(square, dropped) {
    const { targets, vias } = this.#choices();
    const isTarget = targets.includes(square);
    if (!isTarget && !vias.includes(square)) return false;
    this.#paths = this.#paths.filter((path) => (isTarget ? target(path.move) === square : touches(path, square)));
    const [path] = this.#paths;
    if (path && movesOf(this.#paths).length === 1) {
      this.offer(null, this.#side);
      this.#play(path.move, path.route, dropped && isTarget);
      return true;
    }
    this.#choosing = new Set(movesOf(this.#paths).map(target)).size === 1;
    this.#markChoices();
    if (this.#choosing) this.#notify(t.chooseRoute);
    return true;
  }

  #choices() {
    if (this.#choosing) return { targets: [], vias: decidingSquares(this.#paths) };
    const targets = movesOf(this.#paths).map(target);
    const vias = this.#paths.flatMap(landings).filter((square) => !targets.includes(square));
    return { targets, vias };
  }

  #markChoices() {
    const { targets, vias } = this.#choices();
    const doomed = this.#paths.flatMap(({ route }) => route.victims);
    this.#board.element.classList.toggle("choosing", this.#choosing);
    this.#board.mark({ selected: [this.#selected], target: targets, via: vias, doomed });
  }
}

/** @param {Path[]} paths */
const movesOf = (paths) => [...new Set(paths.map(({ move }) => move))];

/** @param {Path} path */
const landings = ({ route }) => route.stops.slice(1, -1);

/** @param {Path} path @param {number} square */
const touches = (path, square) => landings(path).includes(square) || path.route.victims.includes(square);

/**
 * The squares on the way that rule out some of these moves. A move with no such landing square offers its victims.
 * @param {Path[]} paths
 */
function decidingSquares(paths) {
  const moves = movesOf(paths);
  /** @param {number} square */
  const decides = (square) => movesOf(paths.filter((path) => touches(path, square))).length < moves.length;
  return moves.flatMap((move) => {
    const own = paths
      .filter((path) => path.move === move)
      .flatMap(landings)
      .filter(decides);
    return own.length > 0 ? own : move.routes[0].victims.filter(decides);
  });
}
