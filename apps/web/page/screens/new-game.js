// The dialog for a new game's level, side and variant.

/** @import {Level, Settings, Side} from "../types.js" */
import { fill, h } from "../dom.js";
import { ask, choice, field, variantNamed, variantSelect } from "../forms.js";
import { t } from "../language.js";
import { getPreference, setPreference } from "../preferences.js";

/** @param {unknown} name */
const levelNamed = (name) => /** @type {Level} */ (Object.keys(t.levels).find((level) => level === name) ?? "easy");

/**
 * @param {Omit<Settings, "level"> & {level?: Level, fen?: string}} offered a game from a position keeps its variant
 * @param {AbortSignal} signal
 * @returns {Promise<Settings & {fen?: string} | null>}
 */
export async function askSettings({ variant, side, fen, level = levelNamed(getPreference("level")) }, signal) {
  const levels = choice("level", t.level, t.levels, level);
  const note = h("p", { class: "note level" }, t.levelNotes[level]);
  levels.addEventListener("change", () => {
    fill(note, t.levelNotes[levelNamed(levels.querySelector(":checked")?.getAttribute("value"))]);
  });
  const fields = [
    levels,
    note,
    choice("side", t.playAs, t.sides, side),
    !fen && field(t.variant, variantSelect(variant)),
    h("p", { class: "note" }, t.gamesAreKept),
  ];
  const answer = await ask({ title: fen ? t.playOn : t.newGame, fields, yes: t.start }, signal);
  if (!answer) return null;
  setPreference("level", levelNamed(answer.level));
  const chosen = { level: levelNamed(answer.level), side: /** @type {Side} */ (answer.side) };
  return { ...chosen, variant: variantNamed(answer.variant ?? variant), fen };
}
