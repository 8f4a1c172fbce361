// The ranking of one day.

/** @import {Entry, Ranking, ScreenContext} from "../types.js" */
import { address } from "../address.js";
import * as api from "../api.js";
import { h, icon } from "../dom.js";
import { longDate, t } from "../language.js";

/** @param {ScreenContext} context */
export async function rankingScreen({ parts: [asked = ""] }) {
  const [ranking, { today }] = await Promise.all([api.ranking(asked), api.me()]);
  const { own, players, earlier, later, day } = ranking;
  // Today may have no score yet, and is still the day after the last one that has.
  const next = later ?? (day < today ? today : null);
  return h(
    "article",
    { class: "page ranking" },
    h("h1", {}, t.screens.ranking),
    h(
      "div",
      { class: "days" },
      dayLink(earlier, "previous", t.earlierDay),
      h("h2", {}, longDate(day)),
      dayLink(next, "next", t.laterDay),
    ),
    h(
      "p",
      { class: "own-place" },
      own ? t.ownPlace(own.place, players) : players > 0 ? t.players(players) : t.noScores,
    ),
    players > 0 && table(ranking),
    !own && h("a", { class: "button primary", href: address("daily") }, t.playDaily),
  );
}

/** @param {string | null} day @param {string} name @param {string} label */
function dayLink(day, name, label) {
  if (day === null) return h("span");
  return h(
    "a",
    { class: "button plain", href: address("ranking", day), "data-key": name, "aria-label": label, title: label },
    icon(name),
  );
}

/** @param {Ranking} ranking */
function table({ rows, own }) {
  const entries = own && !rows.some((entry) => entry.own) ? [...rows, own] : rows;
  const headings = [t.place, t.nickname, t.score].map((heading) => h("th", { scope: "col" }, heading));
  return h("table", {}, h("thead", {}, h("tr", {}, ...headings)), h("tbody", {}, ...entries.map(row)));
}

/** @param {Entry} entry */
function row({ place, nickname, points, own }) {
  const cells = [h("span", { class: "place", "data-place": place }, `${place}`), h("bdi", {}, nickname), `${points}`];
  return h("tr", { "aria-current": own && "true" }, ...cells.map((cell) => h("td", {}, cell)));
}
