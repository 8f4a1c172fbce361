// The list of games that a search has found, and its pages.

/** @import {Found, Listed} from "../types.js" */
import { button, h, iconButton, setDisabled } from "../dom.js";
import { t } from "../language.js";
import { placeAddress } from "./search.js";

/** @param {Found} found @param {string} sort @param {(sort: string) => unknown} resort */
export function gameTable(found, sort, resort) {
  const headings = Object.entries(t.columns).map(([key, label]) => {
    const order = { [key]: "ascending", [`-${key}`]: "descending" }[sort];
    const first = ["date", "rating", "length"].includes(key) ? `-${key}` : key;
    const next = order === "ascending" ? `-${key}` : order ? key : first;
    return h(
      "th",
      { scope: "col", class: key, "aria-sort": order },
      button({ "data-key": key }, () => resort(next), label),
    );
  });
  const rows = found.games.map((game) => row(game, placeAddress(game, found)));
  return h("table", { class: "found-games" }, h("thead", {}, h("tr", {}, ...headings)), h("tbody", {}, ...rows));
}

/** A date without its unknown parts. @param {string} date */
export const knownDate = (date) => date.replaceAll(/\.?\?+/g, "").replaceAll(".", "-");

/** @param {Listed} game @param {string} href */
function row({ white, black, white_rating, black_rating, result, plies, date, event }, href) {
  const cells = {
    white: h("a", { href }, h("bdi", {}, white || "?")),
    black: h("bdi", {}, black || "?"),
    result,
    rating: (white_rating || black_rating) && `${white_rating ?? "?"} – ${black_rating ?? "?"}`,
    length: `${Math.ceil(plies / 2)}`,
    date: knownDate(date),
    event: h("bdi", {}, event),
  };
  return h("tr", {}, ...Object.entries(cells).map(([key, cell]) => h("td", { class: key }, cell || "")));
}

/** @param {Found} found @param {(page: number) => unknown} go */
export function pager({ page, pages }, go) {
  const step = (/** @type {keyof typeof t.pageSteps} */ name, /** @type {number} */ to) => {
    const element = iconButton(name, t.pageSteps[name], () => go(to));
    element.dataset.key = name;
    setDisabled(element, to < 1 || to > pages || to === page);
    return element;
  };
  const place = h("span", {}, t.pageOf(page, pages));
  const steps = [step("first", 1), step("previous", page - 1), place, step("next", page + 1), step("last", pages)];
  return h("div", { class: "pager" }, ...steps);
}
