// The series of exercises: built-in ones, a study's problems, and the mistakes of a game.

/** @import {Puzzle, ScreenContext} from "../types.js" */
import { address, replaceAddress } from "../address.js";
import * as api from "../api.js";
import { button, fill, h } from "../dom.js";
import { variantNamed } from "../forms.js";
import { explain, isRefusal } from "../http.js";
import { t } from "../language.js";
import { allSaved } from "../study/autosave.js";
import { loadChapter, reviewOf, titleOf } from "../study/chapter.js";
import { Solver } from "./solver.js";

/** @typedef {{exercise: Puzzle, title: string, played?: import("../tree.js").Node}} Item `played` is the game's mistake */
/** @typedef {() => Promise<Item | null>} Series yields the next, and fails without losing its place */

/**
 * The address is `#/solve/` and then `stock/VARIANT/GRADE`, `again`, `problems/STUDY/NUMBER`, or `mistakes/SIDE/` and
 * the address of a game on the study board.
 * @param {ScreenContext} context
 */
export async function solveScreen({ parts: [kind, ...parts], signal }) {
  const screen = h("div");
  const progress = h("progress");
  const series =
    kind === "mistakes"
      ? mistakes(parts, progress, signal)
      : kind === "problems"
        ? problems(parts, signal)
        : stock(parts);
  const page = (/** @type {Element[]} */ ...parts) => fill(screen, h("article", { class: "page" }, ...parts));
  let screenAbort = new AbortController();
  const showNext = async () => {
    screenAbort.abort();
    screenAbort = new AbortController();
    try {
      const item = await series();
      if (item) return fill(screen, new Solver(item, showNext, AbortSignal.any([signal, screenAbort.signal])).element);
      const back = h("a", { class: "button primary", href: address("exercises") }, t.screens.exercises);
      return page(h("h1", {}, t.seriesOver), h("p", {}, t.failedComeBack), back);
    } catch (error) {
      return page(
        h("p", { class: "notice", role: "alert" }, explain(error)),
        button({ class: "primary" }, showNext, t.retry),
      );
    }
  };
  if (kind === "mistakes") page(h("label", { class: "note" }, t.reviewing, progress));
  const first = showNext();
  return kind === "mistakes" ? screen : first;
}

/** The built-in exercises of a grade or, with no grade, the failed ones that are due. @param {string[]} parts @returns {Series} */
function stock([name, grade]) {
  return async () => {
    const { exercise, again } = await api.nextExercise(grade ? { variant: variantNamed(name), grade } : {});
    return exercise && { exercise, title: again ? t.toRepeat : t.grade(Number(grade)) };
  };
}

/** A study's games as exercises, skipping those that cannot be read or have no solution. @param {string[]} parts @param {AbortSignal} signal @returns {Series} */
function problems([id = "", first], signal) {
  let number = Number.parseInt(first ?? "", 10) || 1;
  return async () => {
    await allSaved();
    for (const { count } = await api.study(id, 1); number <= count && !signal.aborted; number++) {
      const problem = await api
        .problem(id, number)
        .catch((error) => (isRefusal(error, "bad-position") ? null : Promise.reject(error)));
      if (!problem?.exercise) continue;
      replaceAddress(address("solve", "problems", id, number), signal);
      // A game's first moves would give its solution away.
      return {
        exercise: problem.exercise,
        title: `${number++}/${count} · ${titleOf({ ...problem.heading, opening: [] })}`,
      };
    }
    return null;
  };
}

/** @param {string[]} parts @param {HTMLProgressElement} progress @param {AbortSignal} signal @returns {Series} */
function mistakes([side, kind = "", ...parts], progress, signal) {
  /** @type {Item[] | undefined} */
  let items;
  const find = async () => {
    const { tree } = await loadChapter(kind, parts);
    const { exercises } = await reviewOf(tree, progress, signal);
    const own = tree.game.flatMap((node, index) => {
      const exercise = exercises[index];
      return exercise && node.side === side ? [{ exercise, played: node }] : [];
    });
    return own.map((item, index) => ({ ...item, title: `${index + 1}/${own.length} · ${t.ownMistakes}` }));
  };
  return async () => {
    items ??= await find();
    return items.shift() ?? null;
  };
}
