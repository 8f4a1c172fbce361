// The entry point: shows the screen that the URL names.

/** @import {Section, ScreenContext} from "./types.js" */
import { addressParts, navigate } from "./address.js";
import { button, fill, h } from "./dom.js";
import { drawHeader } from "./header.js";
import { explain } from "./http.js";
import { t } from "./language.js";

/**
 * Each screen's section of the menu, and its code, which is fetched when it is first needed.
 * @type {Record<string, [Section, () => Promise<(context: ScreenContext) => Promise<HTMLElement>>]>}
 */
const SCREENS = {
  play: ["play", async () => (await import("./screens/game.js")).playScreen],
  daily: ["daily", async () => (await import("./screens/daily.js")).dailyScreen],
  ranking: ["ranking", async () => (await import("./screens/ranking.js")).rankingScreen],
  library: ["library", async () => (await import("./screens/library.js")).libraryScreen],
  rules: ["rules", async () => (await import("./screens/rules.js")).rulesScreen],
  review: ["review", async () => (await import("./study/screen.js")).studyScreen],
  study: ["review", async () => (await import("./study/screen.js")).studyScreen],
  position: ["review", async () => (await import("./study/screen.js")).studyScreen],
  game: ["review", async () => (await import("./study/screen.js")).studyScreen],
  games: ["games", async () => (await import("./games/screen.js")).gamesScreen],
  report: ["games", async () => (await import("./games/report.js")).reportScreen],
  editor: ["review", async () => (await import("./study/editor.js")).editorScreen],
  exercises: ["exercises", async () => (await import("./exercises/choose.js")).exercisesScreen],
  solve: ["exercises", async () => (await import("./exercises/series.js")).solveScreen],
};

const main = document.querySelector("main") ?? document.body;
let screenAbort = new AbortController();

async function show() {
  screenAbort.abort();
  screenAbort = new AbortController();
  const { signal } = screenAbort;
  const [wanted = "", ...parts] = addressParts();
  const name = Object.hasOwn(SCREENS, wanted) ? wanted : "play";
  const [section, load] = SCREENS[name] ?? [];
  if (!section || !load) return;
  document.documentElement.lang = t.code;
  document.title = `${t.screens[section]} · Damier`;
  drawHeader(section);
  main.ariaBusy = "true";
  const screen = await load().then(
    (open) => open({ name, parts, signal }).catch((error) => failure(explain(error), show)),
    // A browser caches a failed import, so only reloading the page retries it.
    () => failure(t.refusals.offline, () => location.reload()),
  );
  if (signal.aborted) return;
  main.ariaBusy = "false";
  fill(main, screen);
  scrollTo(0, 0);
}

/** @param {string} cause @param {() => unknown} retry */
function failure(cause, retry) {
  const message = h("p", { class: "notice", role: "alert" }, cause);
  return h("article", { class: "page" }, message, button({ class: "primary" }, retry, t.retry));
}

history.scrollRestoration = "manual";
addEventListener("hashchange", show);
addEventListener("click", ({ target, ctrlKey, metaKey, shiftKey }) => {
  const link = target instanceof Element && target.closest("a")?.getAttribute("href");
  if (link && link === location.hash && !(ctrlKey || metaKey || shiftKey)) navigate(link);
});
void show();
