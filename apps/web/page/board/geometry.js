// Where the 50 squares are on screen, in columns and rows from the top left.

/** @import {Side} from "../types.js" */

export const SQUARES = Array.from({ length: 50 }, (_, index) => index + 1);

/** @param {number} square @param {Side} bottom */
export function place(square, bottom) {
  const index = bottom === "white" ? square - 1 : 50 - square;
  const y = Math.floor(index / 5);
  return { x: 2 * (index % 5) + 1 - (y % 2), y };
}

/** @param {number} x @param {number} y @param {Side} bottom */
export function squareAt(x, y, bottom) {
  return SQUARES.find((square) => place(square, bottom).x === x && place(square, bottom).y === y);
}

/** The CSS transform that puts a piece there. @param {{x: number, y: number}} at */
export const translation = ({ x, y }) => `translate(${x * 100}%, ${y * 100}%)`;
