// The header, and the screen that the address names.

/** @import {Visit} from "./types.js" */
import { explain } from "./api.js";
import { button, h } from "./dom.js";
import { chooseLanguage, languages, t } from "./language.js";
import { dailyScreen } from "./screens/daily.js";
import { playScreen } from "./screens/game.js";
import { rankingScreen } from "./screens/ranking.js";
import { rulesScreen } from "./screens/rules.js";

/** @type {{name: keyof typeof t.screens, open: (visit: Visit) => Promise<HTMLElement>}[]} */
const screens = [
  { name: "play", open: playScreen },
  { name: "daily", open: dailyScreen },
  { name: "ranking", open: rankingScreen },
  { name: "review", open: async (visit) => (await import("./screens/paste.js")).reviewScreen(visit) },
  { name: "rules", open: rulesScreen },
];

let visit = new AbortController();

async function show() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [, wanted, argument = ""] = location.hash.split("/");
  const { name, open } = screens.find(({ name }) => name === wanted) ?? { name: "play", open: playScreen };
  document.documentElement.lang = t.code;
  document.title = `${t.screens[name]} · Damier`;
  drawHeader(name);
  const screen = await open({ argument, signal }).catch(failure);
  if (!signal.aborted) document.querySelector("main")?.replaceChildren(screen);
}

/** @param {unknown} error */
function failure(error) {
  const message = h("p", { class: "notice", role: "alert" }, explain(error));
  return h("article", { class: "page" }, message, button({ class: "primary" }, show, t.retry));
}

/** @param {string} current */
function drawHeader(current) {
  const links = screens.map(({ name }) =>
    h("a", { href: `#/${name}`, "aria-current": name === current && "page" }, t.screens[name]),
  );
  const options = languages.map(({ code, name }) =>
    h("option", { value: code, lang: code, selected: code === t.code }, name),
  );
  const language = h("select", { "aria-label": t.language }, ...options);
  language.addEventListener("change", () => {
    chooseLanguage(language.value);
    void show();
    document.querySelector("select")?.focus();
  });
  const brand = h("a", { class: "brand", href: "#/play" }, h("i", { class: "token white king" }), "Damier");
  document.querySelector("header")?.replaceChildren(brand, h("nav", {}, ...links), language);
}

addEventListener("hashchange", show);
void show();
