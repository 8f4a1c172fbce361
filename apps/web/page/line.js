// Helpers for the moves and boards that the server sends.

/** @import {Move, Side} from "./types.js" */
import { t } from "./language.js";

/** @param {Side} side @returns {Side} */
export const opponent = (side) => (side === "white" ? "black" : "white");

/** @param {string | undefined} letter of a board @returns {Side | null} */
export function owner(letter) {
  if (letter === "w" || letter === "W") return "white";
  return letter === "b" || letter === "B" ? "black" : null;
}

/** How many pieces each side has taken on the way to a node. @param {import("./tree.js").Node} node */
export function takenUpTo({ path }) {
  const taken = { white: 0, black: 0 };
  for (const { side, move } of path) taken[side] += move?.routes[0].victims.length ?? 0;
  return taken;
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

/** The notice that a capture is compulsory, or "". In Frisian, legal captures can differ in size. @param {Move[]} legal */
export function captureNotice(legal) {
  const [size, ...others] = new Set(legal.map((move) => move.routes[0].victims.length));
  if (!size) return "";
  return others.length > 0 ? t.mustCapture : t.mustCaptureSome(size);
}
