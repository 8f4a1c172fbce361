// Loads the game or position that a URL names for the study board.

/** @import {Heading, Reviewed, Side, StudyGame} from "../types.js" */
import * as api from "../api.js";
import { variantNamed } from "../forms.js";
import * as collection from "../games/api.js";
import { explainCause, throwCode } from "../http.js";
import { longDate, t } from "../language.js";
import { Tree } from "../tree.js";
import { allSaved } from "./autosave.js";

/**
 * @typedef {object} Chapter
 * @property {Tree} tree
 * @property {string} name
 * @property {(string | number)[]} home its address, which the place of a move may follow
 * @property {string} place
 * @property {Side} [side] the player's, in a game of their own
 * @property {StudyGame} [study]
 */

/**
 * Loads `review/GAME`, `game/ID`, `study/ID/NUMBER` or `position/VARIANT/FEN/MOVES`.
 * @param {string} kind
 * @param {string[]} parts
 * @returns {Promise<Chapter>}
 */
export async function loadChapter(kind, parts) {
  if (kind === "review") return ownGame(parts);
  if (kind === "game") return collectedGame(parts);
  if (kind === "study") {
    await allSaved();
    const [id = "", number, place = ""] = parts;
    const study = await api.study(id, number || 1);
    return { tree: new Tree(study.tree), name: study.name || t.untitled, home: [kind, id, study.game], place, study };
  }
  const [name, written, moves = "", place = ""] = parts;
  const variant = variantNamed(name);
  const fen = written || (await api.position({ variant })).fen;
  const tree = new Tree((await api.replay(variant, fen, moves.split(",").filter(Boolean))).tree);
  return { tree, name: t.aPosition, home: moves ? [kind, variant, fen, moves] : [kind, variant, fen], place };
}

/** @param {string[]} parts @returns {Promise<Chapter>} */
async function ownGame([id = "", place = ""]) {
  const game = await api.game(id);
  const { daily, day, ending, level, side } = game;
  if (daily?.ranked && !ending) throwCode("ranked-game-open");
  const tree = Tree.ofLine(game.variant, game);
  const names = [daily?.nickname ?? t.you, `Damier (${t.levels[level]})`];
  const [white = "", black = ""] = side === "white" ? names : names.reverse();
  const points = ending && { win: 2, draw: 1, loss: 0 }[ending.outcome];
  const score = points === null ? ["*"] : side === "white" ? [points, 2 - points] : [2 - points, points];
  tree.tags = Object.entries({ White: white, Black: black, Date: day.replaceAll("-", "."), Result: score.join("-") });
  return { tree, name: `${white} – ${black}, ${longDate(day)}`, home: ["review", id], place, side };
}

/** @param {string[]} parts @returns {Promise<Chapter>} */
async function collectedGame([id = "", place = ""]) {
  const tree = new Tree((await collection.game(id)).tree);
  const players = [tree.tag("White"), tree.tag("Black")].filter(Boolean).join(" – ");
  return {
    tree,
    name: [players, tree.tag("Event")].filter(Boolean).join(", ") || t.untitled,
    home: ["game", id],
    place,
  };
}

/** A game's name in a list: its players, or else its event, or else its first moves. @param {Heading} heading */
export function titleOf({ white, black, event, opening, cause }) {
  if (cause) return explainCause(cause);
  return [white, black].filter(Boolean).join(" – ") || event || opening.join(" ") || t.aPosition;
}

/** The reviews made since the page was loaded. @type {Map<string, Reviewed>} */
const reviews = new Map();

/** Reviews the main line. @param {Tree} tree @param {HTMLProgressElement} progress @param {AbortSignal} signal */
export async function reviewOf(tree, progress, signal) {
  const moves = tree.movesTo(tree.game.at(-1) ?? tree.root);
  const advance = (/** @type {number} */ left) => {
    progress.max = Math.max(progress.max, left + 1);
    progress.value = progress.max - left;
  };
  const reviewed = reviews.get(JSON.stringify(moves)) ?? (await api.review(moves, advance, signal));
  reviews.set(JSON.stringify(moves), reviewed);
  return reviewed;
}
