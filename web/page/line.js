// Reading a line of moves.

/** @import {Line, Move, Side} from "./types.js" */
import { t } from "./language.js";

export const INITIAL_BOARD = "b".repeat(20) + ".".repeat(10) + "w".repeat(20);

/** @param {Side} side @returns {Side} */
export const opponent = (side) => (side === "white" ? "black" : "white");

/** The side to move after `ply` moves. @param {Line} line @param {number} ply */
export const turnAt = (line, ply) => (ply % 2 === 0 ? line.first : opponent(line.first));

/** @param {Line} line @param {number} ply */
export const boardAt = (line, ply) => line.moves[ply - 1]?.board ?? line.board;

/** The number of the move that is played after `ply` moves. @param {Line} line @param {number} ply */
export const moveNumber = (line, ply) => Math.floor((ply + (line.first === "black" ? 1 : 0)) / 2) + 1;

/** @param {string | undefined} letter of a board @returns {Side | null} */
export function owner(letter) {
  if (letter === "w" || letter === "W") return "white";
  return letter === "b" || letter === "B" ? "black" : null;
}

/** How many pieces `side` has taken after `ply` moves. @param {Line} line @param {number} ply @param {Side} side */
export function takenBy(line, ply, side) {
  const own = line.moves.slice(0, ply).filter((_, index) => turnAt(line, index) === side);
  return own.reduce((sum, move) => sum + move.routes[0].victims.length, 0);
}

/** @param {Move} move */
export const origin = (move) => move.routes[0].stops[0] ?? 0;

/** @param {Move} move */
export const target = (move) => move.routes[0].stops.at(-1) ?? 0;

/** A move in words, for a screen reader. @param {Side} side @param {Move} move */
export function spoken(side, move) {
  const { victims } = move.routes[0];
  const words = [t.moved(t.sides[side], origin(move), target(move))];
  if (victims.length > 0) words.push(t.took(victims.join(", ")));
  if (move.crowns) words.push(t.crowned);
  return words.join(" ");
}
