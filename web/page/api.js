// The server's JSON API. Addresses are relative, so that the game can be hosted under any path.

/** @import {Game, Level, Me, Move, Ranking, Side} from "./types.js" */
import { t } from "./language.js";

export class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * @template T
 * @param {string} path
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export async function call(path, body, signal) {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, { ...(body && post), signal }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (!answer) throw new Refusal(response?.status === 413 ? "too-large" : "offline", "");
  if (!response?.ok) throw new Refusal(answer.error, answer.message);
  return answer;
}

/** A failure in the player's language. @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Refusal)) return t.failed(String(error));
  return Object.entries(t.refusals).find(([code]) => code === error.code)?.[1] ?? t.failed(error.message);
}

/** @returns {Promise<Me>} */
export const me = () => call("me");

/** @param {string} id @returns {Promise<Game>} */
export const game = (id) => call(`games/${encodeURIComponent(id)}`);

/** @param {{level: Level, side: Side, fen?: string, moves?: string[]}} settings @returns {Promise<Game>} */
export const newGame = (settings) => call("games", settings);

/** @param {string} nickname @returns {Promise<Game>} */
export const newDaily = (nickname) => call("daily", { nickname });

/** @param {Game} game @param {Move} move @returns {Promise<Game>} */
export const play = ({ id, revision }, move) => call(`games/${id}/move`, { revision, move: move.hub });

/** @param {Game} game @returns {Promise<Game>} */
export const takeBack = ({ id, revision }) => call(`games/${id}/take-back`, { revision });

/** @param {Game} game @returns {Promise<Game>} */
export const resign = ({ id, revision }) => call(`games/${id}/resign`, { revision });

/** @param {Game} game @returns {Promise<Move>} */
export const hint = ({ id, revision }) => call(`games/${id}/hint`, { revision });

/** @param {Game} game */
export const pdnAddress = ({ id }) => `api/games/${id}/pdn`;

/** @param {string} day today's if empty @returns {Promise<Ranking>} */
export const ranking = (day) => call(day ? `ranking/${encodeURIComponent(day)}` : "ranking");
