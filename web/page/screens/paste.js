// The way into a review: one of the player's own games, or a pasted PDN or FEN.

/** @import {Pasted, Visit} from "../types.js" */
import * as api from "../api.js";
import { fill, h } from "../dom.js";
import { t } from "../language.js";
import { recall, remember } from "../preferences.js";
import { ReviewScreen } from "./review.js";

/** The address of a review is `#/review/ID` for an own game, and `#/review/pasted-N` for a pasted one. @param {Visit} visit */
export async function reviewScreen({ argument, signal }) {
  const [, number] = /^pasted-(\d+)$/.exec(argument) ?? [];
  const text = recall("pasted");
  if (number && text) {
    const pasted = await api.read(text, Number(number));
    const { white, black } = pasted.games[pasted.game - 1] ?? {};
    const names = { white: white ?? t.sides.white, black: black ?? t.sides.black };
    return new ReviewScreen({ line: pasted, names, bottom: "white", chooser: gameChooser(pasted) }, signal).element;
  }
  if (number || !argument) return pasteForm(text ?? "");
  const game = await api.game(argument);
  const names = { white: "Damier", black: "Damier", [game.side]: game.daily?.nickname ?? t.you };
  return new ReviewScreen({ line: game, names, bottom: game.side, chooser: null }, signal).element;
}

/** @param {Pasted} pasted */
function gameChooser({ games, game }) {
  if (games.length < 2) return null;
  const options = games.map(({ white, black, fault }, index) => {
    const title = `${index + 1}. ${fault ?? `${white ?? "?"} – ${black ?? "?"}`}`;
    return h("option", { value: index + 1, selected: index + 1 === game, disabled: fault !== null }, title);
  });
  const chooser = h("select", { "aria-label": t.whichGame }, ...options);
  chooser.addEventListener("change", () => location.assign(`#/review/pasted-${chooser.value}`));
  return chooser;
}

/** @param {string} earlier */
function pasteForm(earlier) {
  const text = h(
    "textarea",
    { rows: 9, required: true, spellcheck: "false", placeholder: "1. 32-28 18-23 2. 37-32 …\n\nW:W31-50:B1-20" },
    earlier,
  );
  const file = h("input", { type: "file" });
  const notice = h("p", { class: "notice", role: "alert" });
  file.addEventListener("change", async () => {
    const [chosen] = file.files ?? [];
    if (chosen) text.value = decode(new Uint8Array(await chosen.slice(0, 1 << 20).arrayBuffer()));
  });
  const fields = [h("label", {}, t.pasteHere, text), h("label", {}, t.orOpenFile, file)];
  const form = h(
    "form",
    { class: "page form" },
    h("h1", {}, t.screens.review),
    h("p", {}, t.reviewIntro),
    ...fields,
    notice,
  );
  form.append(h("button", { class: "primary" }, t.analyse));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      const { game } = await api.read(text.value);
      remember("pasted", text.value);
      location.assign(`#/review/pasted-${game}`);
    } catch (error) {
      fill(notice, api.explain(error));
    }
  });
  return form;
}

/** Draughts programs save UTF-8, Windows-1252, and UTF-16 with a mark. @param {Uint8Array} bytes */
function decode(bytes) {
  const marked = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(marked, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}
