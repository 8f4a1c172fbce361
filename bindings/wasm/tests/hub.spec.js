import assert from "node:assert/strict";
import { on, once } from "node:events";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { nativeResult } from "./support.js";

test("the worker speaks Hub", async (context) => {
  const worker = new Worker(new URL(import.meta.resolve("damier/hub")));
  context.after(() => worker.terminate());
  const messages = on(worker, "message");
  /** Sends lines, and returns the replies up to the one that matches `awaited`. */
  async function ask(awaited, ...lines) {
    for (const line of lines) worker.postMessage(line);
    const received = [];
    while (!awaited.test(received.at(-1) ?? "")) received.push((await messages.next()).value[0]);
    return received;
  }

  assert.match((await ask(/^wait$/, "hub"))[0], /^id name=damier/);
  assert.deepEqual(await ask(/^ready$/, "init"), ["ready"]);
  assert.match((await ask(/^done/, "pos pos=nonsense", "go think"))[0], /^error /);

  await ask(/^info depth=5/, "pos start", "level infinite", "go analyze");
  assert.ok((await ask(/^pong$/, "ping")).every((line) => !line.startsWith("done")));
  await ask(/^done move=3/, "stop");

  const pondering = await ask(/^info depth=3/, "set-param name=book value=false", "level depth=3", "go ponder");
  assert.ok([...pondering, ...(await ask(/^pong$/, "ping"))].every((line) => !line.startsWith("done")));
  await ask(/^done move=3/, "ponder-hit");

  const setup = ["set-param name=variant value=frisian", "new-game", "pos start", "level nodes=20000"];
  const [info, done] = (await ask(/^done/, ...setup, "go analyze")).slice(-2);
  const found = [done.match(/move=(\S+)/)[1], ...["score", "nodes"].map((name) => +info.match(`${name}=(\\S+)`)[1])];
  assert.deepEqual(found, nativeResult("frisian", 20000, "W:W31-50:B1-20"));

  const exit = once(worker, "exit");
  await ask(/^done move=/, "level infinite", "go analyze", "quit");
  assert.deepEqual(await exit, [0]);
});
