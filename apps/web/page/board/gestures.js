// Turns taps, drags and keys on the board into events on squares.

/** @import {Board} from "./board.js" */
import { place, squareAt, translation } from "./geometry.js";

/**
 * @typedef {object} GestureHandlers
 * @property {(square: number) => void} tap
 * @property {(square: number) => boolean} lift says whether the piece may be dragged
 * @property {(square: number) => void} drop
 * @property {() => void} cancel
 */

/** A press that moves less than this fraction of a square is a tap. */
const DRAG_THRESHOLD = 0.2;

/** @param {Board} board @param {GestureHandlers} handlers */
export function listen(board, handlers) {
  let dragged = false;
  for (const [square, button] of board.squares) {
    button.addEventListener("pointerdown", (press) => {
      dragged = false;
      if (!press.isPrimary || press.button !== 0 || !button.classList.contains("movable")) return;
      followDrag(board, square, press, handlers, () => {
        dragged = true;
      });
    });
    // A click that ends a drag is ignored. One from the keyboard or a screen reader has `detail` 0, and always counts.
    button.addEventListener("click", (click) => (dragged && click.detail > 0) || handlers.tap(square));
    button.addEventListener("keydown", (key) =>
      key.key === "Escape" ? handlers.cancel() : moveFocus(board, square, key),
    );
    button.addEventListener("focus", () => {
      for (const other of board.squares.values()) other.tabIndex = other === button ? 0 : -1;
    });
  }
}

/** @param {Board} board @param {number} square @param {PointerEvent} press @param {GestureHandlers} handlers @param {() => void} began */
function followDrag(board, square, press, handlers, began) {
  const start = pointer(board, press);
  const piece = board.pieces.get(square);
  const drag = new AbortController();
  /** @param {PointerEvent} event */
  const follow = (event) => {
    if (!piece || event.pointerId !== press.pointerId) return;
    const { x, y } = pointer(board, event);
    if (!piece.classList.contains("held")) {
      if (Math.hypot(x - start.x, y - start.y) < DRAG_THRESHOLD || !handlers.lift(square)) return;
      piece.classList.add("held");
      began();
    }
    piece.style.transform = translation({ x: x - 0.5, y: y - 0.5 });
  };
  /** @param {PointerEvent} event */
  const release = (event) => {
    if (event.pointerId !== press.pointerId) return;
    drag.abort();
    if (!piece?.classList.contains("held")) return;
    piece.classList.remove("held");
    board.putBack(square);
    const { x, y } = pointer(board, event);
    const under = squareAt(Math.floor(x), Math.floor(y), board.bottom);
    if (under && event.type === "pointerup") handlers.drop(under);
  };
  addEventListener("pointermove", follow, { signal: drag.signal });
  addEventListener("pointerup", release, { signal: drag.signal });
  addEventListener("pointercancel", release, { signal: drag.signal });
}

/** The pointer's place, in squares. @param {Board} board @param {PointerEvent} event */
function pointer(board, event) {
  const { left, top, width } = board.element.getBoundingClientRect();
  return { x: (10 * (event.clientX - left)) / width, y: (10 * (event.clientY - top)) / width };
}

/** Up and down zigzag within a pair of columns, so that every square can be reached. @param {Board} board @param {number} square @param {KeyboardEvent} key */
function moveFocus(board, square, key) {
  const { x, y } = place(square, board.bottom);
  /** @type {Record<string, [number, number]>} */
  const steps = { ArrowLeft: [x - 2, y], ArrowRight: [x + 2, y], ArrowUp: [x ^ 1, y - 1], ArrowDown: [x ^ 1, y + 1] };
  const step = steps[key.key];
  // After a mouse click the square has no visible focus, and the arrow keys step through the game instead.
  if (!step || key.altKey || !board.squares.get(square)?.matches(":focus-visible")) return;
  key.preventDefault();
  board.squares.get(squareAt(...step, board.bottom) ?? square)?.focus();
}
