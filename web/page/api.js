// The server's JSON API. Addresses are relative, so that the game can be hosted under any path.

/** @import {Game, Level, Line, Me, Move, Pasted, Ranking, Review, ScoredLine, Side} from "./types.js" */
import { t } from "./language.js";

const BODY_BYTES = 256 * 1024;

class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @param {string} path @param {object} [body] @param {AbortSignal} [signal] */
async function send(path, body, signal) {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, { ...(body && post), signal }).catch(offline);
  if (response.ok) return response;
  // A proxy's refusal is not JSON.
  const { error, message } = await response.json().catch(offline);
  throw new Refusal(error, message);
}

/** @returns {never} */
function offline() {
  throw new Refusal("offline", "");
}

/** @param {string} path @param {object} [body] @param {AbortSignal} [signal] */
const call = async (path, body, signal) => (await send(path, body, signal)).json().catch(offline);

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

/** @param {string} text @param {number} [game] @returns {Promise<Pasted>} */
export async function read(text, game) {
  // The server hangs up on a body that is too large, which would look like an outage.
  if (new Blob([JSON.stringify({ text, game })]).size > BODY_BYTES) throw new Refusal("too-large", "");
  return call("read", { text, game });
}

/** @param {Line} line */
const movesOf = ({ fen, moves }) => ({ fen, moves: moves.map(({ hub }) => hub) });

/** @param {Line} line @param {AbortSignal} signal @returns {Promise<{fen: string, verdict: string, legal: Move[]}>} */
export const position = (line, signal) => call("position", movesOf(line), signal);

/** @param {Line} line @param {AbortSignal} signal @returns {Promise<{lines: ScoredLine[]}>} */
export const lines = (line, signal) => call("lines", movesOf(line), signal);

/** @param {Line} line @param {(left: number) => void} progress @param {AbortSignal} signal @returns {Promise<Review>} */
export async function review(line, progress, signal) {
  const response = await send("review", movesOf(line), signal);
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let unfinished = ""; ; ) {
    const received = (await reader?.read().catch(offline))?.value ?? offline();
    const lines = (unfinished + received).split("\n");
    unfinished = lines.pop() ?? "";
    for (const { left, review, error, message } of lines.map((line) => JSON.parse(line))) {
      if (error) throw new Refusal(error, message);
      if (review) return review;
      progress(left);
    }
  }
}
