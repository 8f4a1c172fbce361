// Draws the board: its pieces, marks, arrows and animations. It handles no input.

/** @import {Move, Route, Side} from "../types.js" */
import { fill, h, svg } from "../dom.js";
import { t } from "../language.js";
import { origin, owner, target } from "../line.js";
import { playMoveSound } from "../sound.js";
import { place, SQUARES, translation } from "./geometry.js";

/** @typedef {"last" | "movable" | "ringed" | "selected" | "target" | "via" | "doomed" | "vacant"} Mark */

const STEP_MS = 190;
const JUMP_MS = 260;
const LEAVE_MS = 220;

export class Board {
  /** @type {Side} */
  bottom = "white";
  contents = ".".repeat(50);
  /** @type {Map<number, HTMLElement>} */
  pieces = new Map();
  squares = new Map(SQUARES.map((square) => [square, squareButton(square)]));
  #squareLayer = h("div", { class: "squares" });
  #pieceLayer = h("div", { class: "pieces", "aria-hidden": "true" });
  #arrowLayer = svg("svg", { class: "arrows", viewBox: "0 0 10 10", "aria-hidden": "true" });
  element = h("div", { class: "board", role: "application", "aria-label": t.board });
  /** Increases with each redraw, so that a running animation can tell that it is stale. */
  #drawing = 0;

  /** @param {Side} bottom */
  constructor(bottom) {
    this.element.append(this.#squareLayer, this.#pieceLayer, this.#arrowLayer);
    this.turn(bottom);
  }

  /** Turns the board so that a side is at the bottom. The pieces follow at the next `draw`. @param {Side} bottom */
  turn(bottom) {
    this.bottom = bottom;
    const buttons = [...this.squares.values()];
    fill(this.#squareLayer, ...(bottom === "white" ? buttons : buttons.reverse()));
    for (const [square, button] of this.squares) {
      const { x, y } = place(square, bottom);
      button.style.gridArea = `${y + 1} / ${x + 1}`;
    }
  }

  /** @param {string} contents @param {Move | null} [last] */
  draw(contents, last) {
    this.#drawing++;
    this.contents = contents;
    this.pieces.clear();
    for (const square of SQUARES) {
      const side = owner(contents[square - 1]);
      if (!side) continue;
      const rank = /[WB]/.test(contents.charAt(square - 1)) ? "king" : "man";
      this.pieces.set(square, h("div", { class: `piece ${side} ${rank}`, "data-on": square }));
      this.putBack(square);
    }
    fill(this.#pieceLayer, ...this.pieces.values());
    this.drawArrows([]);
    this.mark({ last: last ? [...last.routes[0].stops] : [] });
  }

  /** Returns a piece to the middle of its square. @param {number} square */
  putBack(square) {
    this.pieces.get(square)?.style.setProperty("transform", translation(place(square, this.bottom)));
  }

  /** Sets the given marks and leaves the others. @param {Partial<Record<Mark, number[]>>} marks */
  mark(marks) {
    for (const [square, button] of this.squares) {
      for (const [mark, squares] of Object.entries(marks)) button.classList.toggle(mark, squares.includes(square));
      const piece = Object.entries(t.pieces).find(([letter]) => letter === this.contents[square - 1])?.[1];
      const states = Object.entries(t.marks).filter(([mark]) => button.classList.contains(mark));
      button.setAttribute("aria-label", [square, piece ?? t.empty, ...states.map(([, words]) => words)].join(", "));
    }
  }

  /** @param {Move[]} moves best first */
  drawArrows(moves) {
    const arrows = moves.map((move, rank) => {
      const group = svg("g", { class: rank === 0 ? "arrow best" : "arrow", "data-move": move.hub });
      return fill(group, ...arrowShapes(move.routes[0].stops.map((square) => place(square, this.bottom))));
    });
    fill(this.#arrowLayer, ...arrows.reverse());
  }

  /**
   * Plays a move jump by jump. The victims leave together at the end, as the rules have it.
   * @param {Move} move
   * @param {Route} route
   * @param {boolean} [dropped] whether the player has already carried the piece to its target
   */
  async play(move, route, dropped = false) {
    const drawing = ++this.#drawing;
    const piece = this.pieces.get(origin(move));
    const captures = route.victims.length > 0;
    this.drawArrows([]);
    this.mark({ last: [] });
    piece?.classList.add("moving");
    const stops = dropped && route.stops.length === 2 ? [target(move), target(move)] : route.stops;
    const transforms = stops.map((square) => translation(place(square, this.bottom)));
    for (let jump = 1; jump < stops.length; jump++) {
      const transform = transforms.slice(jump - 1, jump + 1);
      await animate(piece, { transform }, transform[0] === transform[1] ? 0 : captures ? JUMP_MS : STEP_MS);
      if (drawing !== this.#drawing) return;
      this.pieces.get(route.victims[jump - 1] ?? 0)?.classList.add("jumped");
      playMoveSound(captures);
    }
    await Promise.all(route.victims.map((square) => animate(this.pieces.get(square), { opacity: 0 }, LEAVE_MS)));
    if (drawing === this.#drawing) this.draw(move.board, move);
  }
}

/** @param {number} square */
function squareButton(square) {
  const attributes = { type: "button", class: "square", "data-square": square, tabindex: square === 33 ? 0 : -1 };
  return h("button", attributes, h("span", {}, String(square)));
}

const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Waits between two moves. @param {number} duration */
export const pause = (duration) => new Promise((resolve) => setTimeout(resolve, prefersReducedMotion() ? 0 : duration));

/** @param {HTMLElement | undefined} element @param {PropertyIndexedKeyframes} frames @param {number} duration */
async function animate(element, frames, duration) {
  if (prefersReducedMotion() || document.hidden) return;
  await element?.animate(frames, { duration, easing: "ease-in-out", fill: "forwards" }).finished.catch(() => {});
}

/** A line through the middles of these squares, and its head. @param {{x: number, y: number}[]} places */
function arrowShapes(places) {
  const points = places.map(({ x, y }) => ({ x: x + 0.5, y: y + 0.5 }));
  const [from, tip] = points.slice(-2);
  if (!from || !tip) return [];
  const angle = Math.atan2(tip.y - from.y, tip.x - from.x);
  const neck = { x: tip.x - 0.38 * Math.cos(angle), y: tip.y - 0.38 * Math.sin(angle) };
  const shaft = [...points.slice(0, -1), neck].map(({ x, y }) => `${x},${y}`).join(" ");
  const transform = `translate(${tip.x} ${tip.y}) rotate(${(angle * 180) / Math.PI})`;
  return [svg("polyline", { points: shaft }), svg("path", { d: "M.08 0L-.42 .3V-.3z", transform })];
}
