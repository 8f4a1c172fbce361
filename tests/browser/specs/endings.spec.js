import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { useSite } from "../support/browser.js";

const { visitor } = useSite();

async function assertResult(player, outcome, reason, points) {
  const shown = await Promise.all([".result h2", ".reason", ".points"].map((part) => player.text(part)));
  assert.deepEqual(shown, [outcome, reason, `${points} points`]);
  assert.deepEqual(await player.marked("movable"), []);
}

test("a win scores 100, and 4 for each piece left", async () => {
  const player = await (await visitor()).setUp({ fen: "W:W32,49,50:B27" });
  await player.move(32, 21);
  await assertResult(player, "You win", "Damier has no pieces left.", 112);
  await player.setUp({ fen: "W:W46,47:B36" });
  await player.move(46, 41);
  await assertResult(player, "You win", "Damier cannot move.", 108);
});

test("a loss scores 2 for each piece taken", async () => {
  const player = await (await visitor()).setUp({ fen: "W:W32:B16,27" });
  await player.move(32, 21);
  await assertResult(player, "You lose", "You have no pieces left.", 2);
  await player.setUp({ fen: "W:W46,47:B36", side: "black", moves: ["46-41"] });
  await assertResult(player, "You lose", "You cannot move.", 0);
  await player.setUp({ moves: ["32-28", "19-23", "28x19", "14x23"] });
  await player.resign();
  await assertResult(player, "You lose", "You resigned.", 2);
});

const cases = ["../../data/draws.txt", "../support/long-game.txt"]
  .flatMap((path) => readFileSync(new URL(path, import.meta.url), "utf8").split("\n"))
  .map((line) => line.trim().split(" | "));

for (const [verdict, count, reason] of [
  ["draw-repetition", "Only kings move: 3 of 25", "The same position stood three times."],
  ["draw-25-moves", "Only kings move: 24 of 25", "Only kings moved for 25 moves."],
  ["draw-16-moves", "Lone king against three: 15 of 16", "A lone king held out for 16 moves."],
  ["draw-5-moves", "Lone king: 4 of 5", "A lone king held out for 5 moves."],
  ["draw-move-limit", "Move limit: 119 of 120", "The limit of 120 moves each was reached."],
]) {
  test(`${verdict} is counted down, named, and scores 50 and 2 for each piece taken`, async () => {
    const [fen = "", line = ""] = cases.find((fields) => fields[2] === verdict) ?? [];
    const moves = line.split(" ");
    const own = moves.filter((_, ply) => (moves.length - ply) % 2 === 1);
    const taken = own.flatMap((move) => move.split("x").slice(2)).length;
    const side = fen.startsWith("W") === (moves.length % 2 === 1) ? "white" : "black";
    const player = await (await visitor()).setUp({ fen, side, moves: moves.slice(0, -1) });
    await player.sees(".count", count);
    await player.move(...(moves.at(-1) ?? "").split(/[-x]/).slice(0, 2));
    await assertResult(player, "Draw", reason, 50 + 2 * taken);
  });
}
