// The report that prepares against a player. The server writes it as a page, which is shown in a frame.

/** @import {ScreenContext} from "../types.js" */
import { address, navigate } from "../address.js";
import { newStudy } from "../api.js";
import { button, fill, h } from "../dom.js";
import { explain } from "../http.js";
import { t } from "../language.js";
import { retryButton } from "../stage.js";
import * as api from "./api.js";
import { searchAddress, searchIn } from "./search.js";

/** @param {ScreenContext} context */
export async function reportScreen({ parts, signal }) {
  const search = searchIn(parts);
  const back = h("a", { class: "button", href: searchAddress("games", search) }, t.screens.games);
  const screen = h("article", { class: "report" });
  const fail = (/** @type {unknown} */ error) => {
    fill(
      screen,
      h("div", { class: "buttons" }, back),
      h("p", { class: "notice", role: "alert" }, retryButton(make), explain(error)),
    );
    screen.ariaBusy = "false";
  };

  async function make() {
    const progress = h("progress");
    const advance = (/** @type {number} */ left) => {
      progress.max = Math.max(progress.max, left);
      progress.value = progress.max - left;
    };
    fill(screen, h("label", {}, t.preparing, progress)).ariaBusy = "true";
    await api.prepare(search, advance, signal).then(show, fail);
  }

  /** @param {{report: string, exercises: number}} made */
  function show({ report, exercises }) {
    const [html, pdn] = [api.reportAddress(report, "html"), api.reportAddress(report, "pdn")];
    const frame = h("iframe", { src: html, title: t.prepare });
    frame.addEventListener("load", () => {
      screen.ariaBusy = "false";
    });
    const actions = [
      back,
      button({}, () => frame.contentWindow?.print(), t.print),
      h("a", { class: "button", href: html, download: "preparation.html" }, t.save),
      exercises > 0 && h("a", { class: "button", href: pdn, download: true }, t.exercisesAsPdn),
      exercises > 0 && button({}, () => solve(pdn).catch(fail), t.solveProblems),
    ];
    fill(screen, h("div", { class: "buttons" }, ...actions), frame);
  }

  /** @param {string} pdn its address */
  async function solve(pdn) {
    const study = await newStudy({ name: search.player?.replace(/^=/, "") ?? "", text: await api.text(pdn) });
    if (!signal.aborted) navigate(address("solve", "problems", study.id, study.game));
  }

  void make();
  return screen;
}
