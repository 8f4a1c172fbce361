// The player's studies and games.

/** @import {Study, ScreenContext} from "../types.js" */
import { address } from "../address.js";
import * as api from "../api.js";
import { button, fill, h, icon, iconButton } from "../dom.js";
import { ask } from "../forms.js";
import { explain } from "../http.js";
import { longDate, t } from "../language.js";
import { allSaved } from "../study/autosave.js";
import { gameRow } from "./cards.js";

/** @param {ScreenContext} context */
export async function libraryScreen({ signal }) {
  await allSaved();
  const notice = h("p", { class: "notice", role: "alert" });
  const fail = (/** @type {unknown} */ error) => fill(notice, explain(error));
  const [games, studies] = [h("section", { class: "games" }), h("section", { class: "studies" })];

  /** @param {HTMLElement[]} rows @param {Record<string, string>} selection */
  const drawGames = async (rows, selection) => {
    const page = await api.games(selection);
    const all = [...rows, ...page.games.map(gameRow)];
    const older = () => drawGames(all, { before: page.games.at(-1)?.id ?? "" }).catch(fail);
    const more = page.more && button({ "data-key": "older" }, older, t.olderGames);
    fill(games, h("h1", {}, t.games), list(all, t.noGames), more);
  };
  const drawStudies = async () => {
    const rows = (await api.studies()).studies.map((study) => studyRow(study, () => remove(study).catch(fail)));
    fill(studies, h("h1", {}, t.studies), list(rows, t.noStudies));
  };
  /** @param {Study} study */
  const remove = async (study) => {
    if (!(await ask({ title: t.askDelete(study.name || t.untitled), yes: t.delete }, signal))) return;
    await api.deleteStudy(study);
    await drawStudies();
  };

  await Promise.all([drawGames([], {}), drawStudies()]);
  return h("article", { class: "page library" }, notice, games, studies);
}

/** @param {HTMLElement[]} rows @param {string} empty */
const list = (rows, empty) =>
  rows.length > 0 ? h("ul", { class: "list" }, ...rows) : h("p", { class: "note" }, empty);

/** @param {Study} study @param {() => unknown} remove */
function studyRow({ id, name, day, count }, remove) {
  const words = [h("b", {}, name || t.untitled), h("small", {}, `${longDate(day)} · ${t.gameCount(count)}`)];
  const link = h("a", { href: address("study", id) }, icon("book"), h("span", {}, ...words));
  return h("li", {}, link, iconButton("bin", t.delete, remove));
}
