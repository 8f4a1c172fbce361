// A board on which a pattern is drawn. Its text, such as `W27,28:B16:E22`, is in a field that can be typed in too.

import { Board } from "../board/board.js";
import { SQUARES } from "../board/geometry.js";
import { listen } from "../board/gestures.js";
import { chosenIn, EMPTY, piecePalette } from "../board/palette.js";
import { h } from "../dom.js";
import { t } from "../language.js";

const ANYTHING = "?";

export class PatternBoard {
  static PALETTE = "piece";
  #board = new Board("white");
  #palette = piecePalette(PatternBoard.PALETTE);
  #text;
  element = h(
    "div",
    { class: "form pattern" },
    this.#palette,
    this.#board.element,
    h("p", { class: "note" }, t.patternHow),
  );

  /** @param {HTMLInputElement} text */
  constructor(text) {
    this.#text = text;
    listen(this.#board, { tap: (square) => this.#tap(square), lift: () => false, drop: () => {}, cancel: () => {} });
    text.addEventListener("input", () => this.draw());
    this.draw();
  }

  draw() {
    const letters = lettersOf(this.#text.value);
    this.#board.draw(letters.join(""));
    this.#board.mark({ vacant: SQUARES.filter((square) => letters[square - 1] === EMPTY) });
  }

  /** @param {number} square */
  #tap(square) {
    const [letters, letter] = [lettersOf(this.#text.value), chosenIn(this.#palette) ?? EMPTY];
    letters[square - 1] = letters[square - 1] === letter ? ANYTHING : letter;
    this.#text.value = (/^\s*[WB]:/i.exec(this.#text.value)?.[0] ?? "") + textOf(letters);
    this.draw();
  }
}

/** As much of a pattern as can be read. The server says what is wrong with the rest. @param {string} text */
function lettersOf(text) {
  const letters = SQUARES.map(() => ANYTHING);
  for (const list of text.toUpperCase().replaceAll(/\s/g, "").split(":")) {
    const man = { W: "w", B: "b", E: EMPTY }[list.charAt(0)] ?? ANYTHING;
    for (const [, king, first, last = first] of list.matchAll(/(K?)(\d+)(?:-(\d+))?/g))
      letters.fill(king ? man.toUpperCase() : man, Math.max(0, Number(first) - 1), Number(last));
  }
  return letters;
}

/** @param {string[]} letters */
function textOf(letters) {
  const lists = Object.entries({ W: "w", B: "b", E: EMPTY }).map(([name, man]) => {
    const squares = SQUARES.filter((square) => letters[square - 1]?.toLowerCase() === man);
    return squares.length > 0 && name + squares.map((square) => (letters[square - 1] === man ? square : `K${square}`));
  });
  return lists.filter(Boolean).join(":");
}
