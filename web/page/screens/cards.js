// The parts of the game's panel that come and go.

/** @import {Ending, Game, Level, Side} from "../types.js" */
import { button, h } from "../dom.js";
import { longDate, t } from "../language.js";

/**
 * @param {{level: Level, side: Side}} settings
 * @param {(settings: {level: Level, side: Side}) => unknown} change
 */
export function settingsForm(settings, change) {
  return h(
    "div",
    { class: "settings" },
    choice("level", t.level, t.levels, settings.level, (level) => change({ ...settings, level })),
    h("p", { class: "note" }, t.levelNotes[settings.level]),
    choice("side", t.playAs, t.sides, settings.side, (side) => change({ ...settings, side })),
  );
}

/**
 * @template {string} Value
 * @param {string} name
 * @param {string} legend
 * @param {Record<Value, string>} labels
 * @param {Value} chosen
 * @param {(value: Value) => unknown} change
 */
function choice(name, legend, labels, chosen, change) {
  const options = /** @type {Value[]} */ (Object.keys(labels)).map((value) => {
    const radio = h("input", { type: "radio", name, value, checked: value === chosen });
    radio.addEventListener("change", () => change(value));
    return h("label", {}, radio, labels[value]);
  });
  return h("fieldset", {}, h("legend", {}, legend), h("div", { class: "segments" }, ...options));
}

/** The outcome, its reason and the score. @param {Ending} ending */
export function endingWords({ outcome, reason, points }) {
  const why =
    reason === "no-pieces" || reason === "blocked" ? t.defeats[reason][outcome === "win" ? 0 : 1] : t.reasons[reason];
  return [t.outcomes[outcome], why, t.points(points)];
}

/** @param {Game} game @param {Ending} ending @param {() => unknown} startAgain */
export function resultCard(game, ending, startAgain) {
  const [outcome, why, points] = endingWords(ending);
  const pieces = ending.outcome === "win" ? t.piecesLeft(ending.pieces) : t.taken(ending.pieces);
  const next = game.daily
    ? h("a", { class: "button primary", href: `#/ranking/${game.day}` }, t.screens.ranking)
    : button({ class: "primary" }, startAgain, t.playAgain);
  return h(
    "div",
    { class: `result ${ending.outcome}` },
    h("h2", {}, outcome),
    h("p", { class: "reason" }, why),
    h("p", { class: "points" }, points),
    h("p", { class: "note" }, `${ending.base > 0 ? `${ending.base} + ` : ""}${ending.per_piece} × ${pieces}`),
    h("div", { class: "buttons" }, next, h("a", { class: "button", href: `#/review/${game.id}` }, t.screens.review)),
    game.daily && h("a", { href: "#/daily/again" }, t.playAgain),
  );
}

/** @param {Game} game */
export function dailyBanner(game) {
  return h("p", { class: "banner" }, `${game.daily?.ranked ? t.dailyGame : t.practice} · ${longDate(game.day)}`);
}
