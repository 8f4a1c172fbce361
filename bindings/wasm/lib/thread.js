// The worker that searches. Its first message is the compiled module, and each later one a call from remote.js.

import start, * as wasm from "./built/damier.js";
import { FILES } from "./built/files.js";
import { watch } from "./flag.js";
import { open, parent } from "./host.js";
import { replay } from "./replay.js";

/** @import { Flag } from "./flag.js" */
/** @import { GameState } from "./game.js" */
/** @typedef {{ game: GameState, hashMib?: number }} EngineRequest */

const port = parent();

/** The callbacks that the WebAssembly module uses during a search. */
const damierThread = {
  isStopped: () => false,
  isPonderHit: () => false,
  sendOutput: (/** @type {string} */ output) => port.send({ output }),
};
Object.assign(globalThis, { damierThread });

/** @type {wasm.Engine | undefined} */
let engine;
/** @type {wasm.Hub | undefined} */
let hub;
const unfetched = new Map(Object.entries(FILES));

/** @param {string} name */
async function fetchFile(name) {
  const url = unfetched.get(name);
  if (!url) return;
  const bytes = new Uint8Array(await (await open(url)).arrayBuffer());
  // Two fetches of a file overlap when the call that began the first has failed. Only one may add the file.
  if (!unfetched.has(name)) return;
  (name.endsWith(".net") ? wasm.addNetwork : wasm.addTables)(bytes);
  unfetched.delete(name);
  engine?.free();
  engine = undefined;
  hub?.reopenTables();
}

/** @param {string[]} names */
const fetchFiles = (names) => Promise.all(names.map(fetchFile));

/**
 * @template T
 * @param {EngineRequest} request
 * @param {(engine: wasm.Engine, game: wasm.Game) => T} work
 */
async function withEngine({ game: state, hashMib }, work) {
  const game = replay(state);
  try {
    await fetchFiles(game.files());
    engine ??= new wasm.Engine(hashMib);
    return work(engine, game);
  } finally {
    game.free();
  }
}

/** @type {Record<string, (request: any) => unknown>} */
const CALLS = {
  /** @param {EngineRequest & { limits: string, reportsProgress: boolean, stop?: Flag }} request */
  search: (request) =>
    withEngine(request, (engine, game) => {
      damierThread.isStopped = watch(request.stop);
      return engine.search(game, request.limits, request.reportsProgress);
    }),
  evaluate: (request) => withEngine(request, (engine, game) => engine.evaluate(game)),
  probe: (request) => withEngine(request, (engine, game) => engine.probe(game)),
  newGame: () => engine?.newGame(),
  /** @param {{ line: string, needsFiles: boolean, stop?: Flag, ponderHit?: Flag }} request */
  async hub({ line, needsFiles, stop, ponderHit }) {
    hub ??= new wasm.Hub();
    if (needsFiles) await fetchFiles(hub.files());
    damierThread.isStopped = watch(stop);
    damierThread.isPonderHit = watch(ponderHit);
    hub.execute(line);
  },
};

/** @type {Promise<unknown> | undefined} */
let queue;
port.listen((message) => {
  if (!queue) {
    queue = start({ module_or_path: message });
    return;
  }
  queue = queue
    .then(() => CALLS[message.name]?.(message.request))
    .then(
      (result) => port.send({ result }),
      (error) => port.send({ error: String(error.message) }),
    );
});
