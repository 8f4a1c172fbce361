import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { Engine, Game } from "damier";
import { damier, nativeResult, PACKAGE, read } from "./support.js";

const engine = new Engine();

test("it finds the binary's move, score and nodes", async () => {
  for (const line of read("../same-results.txt").trim().split("\n")) {
    const [variant, nodes, fen] = line.split(" ");
    await engine.newGame();
    const report = await engine.search(new Game(fen, { variant }), { nodes: Number(nodes) });
    assert.deepEqual([report.best?.hub, report.score, report.nodes], nativeResult(variant, nodes, fen), line);
  }
});

test("lidraughts' draw rules bring their own tables", async () => {
  const fen = "W:WK1,K2,K3,35:BK46";
  const report = await engine.search(new Game(fen, { drawRules: "lidraughts" }), { nodes: 5000 });
  const expected = nativeResult("normal", 5000, fen, "--draw-rules", "lidraughts");
  assert.deepEqual([report.best?.hub, report.score, report.nodes], expected);
});

test("lines and progress", async () => {
  /** @type {number[]} */
  const depths = [];
  const report = await engine.search(new Game(), { depth: 4, lines: 3, progress: ({ depth }) => depths.push(depth) });
  assert.deepEqual(depths, [1, 2, 3, 4]);
  assert.equal(new Set(report.lines.map((line) => String(line.moves[0]))).size, 3);
});

test("each kind of limit ends a search, and calls are queued", async () => {
  const thinking = new AbortController();
  const aborted = { signal: thinking.signal, progress: ({ depth }) => depth === 5 && thinking.abort() };
  const limits = [aborted, { signal: AbortSignal.abort() }, { time: 0.01 }, { clock: 0.2 }, { skill: 3, seed: 1 }];
  const reports = await Promise.all(limits.map((limit) => engine.search(new Game(), limit)));
  for (const { best } of reports) assert.match(String(best), /^3\d-\d\d$/);
  assert.equal((await engine.search(new Game("W:W:B1"))).best, null);
});

test("evaluation and tables are for the side to move", async () => {
  assert.ok((await engine.evaluate(new Game("B:W31-50:B1-18"))) < -1);
  const probes = ["W:WK46:B5", "W:W46:BK5", "W:WK46:BK4", null].map((fen) => engine.probe(new Game(fen)));
  assert.deepEqual(await Promise.all(probes), ["win", "loss", "draw", null]);
});

test("bad input names its cause, and the engine goes on", async () => {
  await assert.rejects(engine.search(new Game(), { nodes: Number.NaN }), /nodes cannot be NaN/);
  await assert.rejects(engine.search(new Game(), { skill: 21 }), /skill must be within 1-20/);
  // @ts-expect-error
  await assert.rejects(engine.search(new Game(), { node: 5 }), /no option node/);
  await assert.rejects(new Engine({ hashMib: 4096 }).search(new Game()), /within 1-1024/);
  assert.equal((await engine.search(new Game(), { depth: 2 })).depth, 2);
});

test("an exception in progress fails the search", async () => {
  const progress = () => assert.fail("from the page");
  await assert.rejects(engine.search(new Game(), { progress, signal: new AbortController().signal }), /from the page/);
  assert.equal((await engine.search(new Game(), { depth: 2 })).depth, 2);
});

test("closing fails an endless search", async () => {
  const closing = new Engine({ hashMib: 1 });
  await assert.rejects(closing.search(new Game(), { progress: () => closing.close() }), /closed/);
  await assert.rejects(closing.newGame(), /closed/);
});

test("the examples in the docs run, and let Node exit", () => {
  for (const page of ["../../README.md", "../../docs/library.md"]) {
    const examples = [...read(page).matchAll(/^```js\n(.*?)^```/gms)];
    assert.ok(examples.length > 0, page);
    for (const [, input] of examples) {
      assert.ok(execFileSync(process.execPath, ["--input-type=module"], { input, cwd: PACKAGE }).length > 0, input);
    }
  }
});

test("the package has the binary's version", () => {
  assert.equal(damier("--version").trim(), `damier ${JSON.parse(read("package.json")).version}`);
});
