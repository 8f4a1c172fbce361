// The choice of the piece that a tap puts on the board.

import { h, icon } from "../dom.js";
import { choice } from "../forms.js";
import { t } from "../language.js";
import { owner } from "../line.js";

export const EMPTY = ".";

/** @param {string} name */
export function piecePalette(name) {
  const tokens = Object.entries(t.pieces).map(([letter, label]) => {
    const picture = { class: `token ${owner(letter)} ${/[WB]/.test(letter) ? "king" : ""}`, role: "img" };
    return [letter, h("i", { ...picture, "aria-label": label })];
  });
  const empty = h("i", { role: "img", "aria-label": t.empty }, icon("cross"));
  return choice(name, t.pieceToPlace, Object.fromEntries([...tokens, [EMPTY, empty]]), "w");
}

/** @param {HTMLElement} group of radio buttons */
export const chosenIn = (group) => group.querySelector(":checked")?.getAttribute("value");
