// The games of a study, as a list that can be searched.

/** @import {Heading, StudyGame} from "../types.js" */
import { address } from "../address.js";
import { button, fill, h, icon } from "../dom.js";
import { ask } from "../forms.js";
import { t } from "../language.js";
import { titleOf } from "./chapter.js";

/** Drawing more rows at each key would make typing slow. */
const MAX_ROWS = 200;

/** The current game's name, which opens the list, between links to its neighbours. @param {StudyGame} study @param {AbortSignal} signal */
export function gameChooser(study, signal) {
  const { id, games, game } = study;
  const step = (/** @type {"previous" | "next"} */ name, /** @type {number} */ index) => {
    const link = { class: "button plain", href: address("study", id, index + 1), "aria-label": t.gameSteps[name] };
    return index < 0 ? h("span") : h("a", link, icon(name));
  };
  const previous = games.findLastIndex((it, index) => index < game - 1 && !it.cause);
  const next = games.findIndex((it, index) => index >= game && !it.cause);
  const current = games.slice(game - 1, game).map(titleOf);
  const opener = button(
    { "aria-label": t.whichGame, "data-key": "game" },
    () => showList(study, signal),
    icon("lens"),
    h("span", {}, `${game}/${games.length} ${current}`),
  );
  return h("div", { class: "chooser" }, step("previous", previous), opener, step("next", next));
}

/** @param {string} text */
const folded = (text) => text.normalize("NFKD").replaceAll(/\p{M}/gu, "").toLowerCase();

/** @param {Heading} heading */
const details = ({ event, date, result }) => [event, date, result].filter(Boolean).join(" · ");

/** @param {StudyGame} study @param {AbortSignal} signal */
function showList({ id, games, game }, signal) {
  const entries = games.map((heading, index) => {
    const title = `${index + 1}. ${titleOf(heading)}`;
    return { heading, number: index + 1, title, text: folded(`${title} ${details(heading)}`) };
  });
  const [words, list] = [
    h("input", { type: "search", "aria-label": t.search, placeholder: t.search }),
    h("ul", { class: "list" }),
  ];
  const count = h("p", { class: "note", role: "status" });
  const draw = () => {
    const wanted = folded(words.value).split(/[\s,]+/);
    const found = entries.filter(({ text }) => wanted.every((word) => text.includes(word)));
    const first = words.value ? 0 : Math.max(0, game - MAX_ROWS / 2);
    const rows = found.slice(first, first + MAX_ROWS).map(({ heading, number, title }) => {
      const link = { href: !heading.cause && address("study", id, number), "aria-current": number === game && "true" };
      return h("li", {}, h("a", link, h("span", {}, h("b", {}, title), h("small", {}, details(heading)))));
    });
    fill(list, ...rows);
    fill(count, rows.length < found.length ? t.someOf(rows.length, found.length) : t.gameCount(found.length));
  };
  words.addEventListener("input", draw);
  words.addEventListener(
    "keydown",
    (key) =>
      key.key === "Enter" && list.querySelector("a[href]")?.dispatchEvent(new MouseEvent("click", { bubbles: true })),
  );
  draw();
  const closed = ask({ title: t.games, fields: [words, count, h("div", { class: "scrolling" }, list)] }, signal);
  list.querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
  return closed;
}
