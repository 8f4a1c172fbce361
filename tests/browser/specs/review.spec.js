import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, useSite } from "../support/browser.js";

const { visitor } = useSite();

// 37-32 loses two men to 23-29.
const BLUNDER = "1. 32-28 18-23 2. 37-32 23-29 3. 33x24 20x29 4. 34x23 17-22 5. 28x17 19x26";

async function paste(player, text) {
  await player.open("review");
  await player.page.getByLabel("PDN or FEN").fill(text);
  await player.press("Analyse");
  return player;
}

const arrows = (player) => player.page.locator(".arrow").evaluateAll((all) => all.map((one) => one.dataset.move));

test("a pasted game gets a graph and marks, and the better move can be tried", async () => {
  const name = "<img src=x onerror=a()>";
  const player = await paste(await visitor(PHONE), `[White "${name}"]\n${BLUNDER} *`);
  await player.page.locator(".graph circle").first().waitFor();
  assert.equal(await player.text(".bottom bdi"), name);
  assert.equal(await player.page.locator("img").count(), 0);
  const game = await player.moves();
  assert.match(game[2] ?? "", /^37-32\?/);

  while (!(await player.text(".status")).includes("37-32?")) await player.press("Next mistake");
  await player.settled();
  assert.equal(await player.page.locator(".arrow.best").getAttribute("data-move"), "23-29");
  await player.assertFitsScreen();
  const best = await player.text(".comment button");
  await player.press(best);
  await player.sees(".moves .tried", best);
  await player.press("Back to game");
  assert.deepEqual(await player.moves(), game);

  const graph = player.page.getByRole("img", { name: "Score graph" });
  await graph.click({ position: { x: ((await graph.boundingBox())?.width ?? 0) - 2, y: 5 } });
  assert.equal(await player.text(".moves [aria-current]"), "19x26");
});

test("in a pasted position both sides move freely, and the game can go on from there", async () => {
  const player = await paste(await visitor(), "W:W31,50:B1,5");
  await player.settled();
  assert.equal((await arrows(player)).length, 3);
  await player.move(31, 26);
  await player.move(5, 10);
  assert.deepEqual(await player.moves(), ["31-26", "5-10"]);
  assert.deepEqual((await arrows(player)).sort(), ["26-21", "50-44", "50-45"]);
  await player.press("Play from here");
  await player.sees(".status", "Your turn");
  assert.equal((await player.me()).game.fen, "W:W26,50:B1,10");
});

test("a finished game leads to its review, which survives a reload", async () => {
  const player = await (await visitor()).setUp({ fen: "W:W32:B16,27" });
  await player.move(32, 21);
  await player.page.locator(".result").getByRole("link", { name: "Review" }).click();
  await player.page.locator(".graph polygon").waitFor();
  await player.page.reload();
  await player.press("To the end");
  await player.sees(".lines", "Black wins");
  assert.deepEqual(await player.moves(), ["32x21", "16x27"]);
});

test("a bad paste is explained, and a Windows file's games can be chosen", async () => {
  const player = await paste(await visitor(), "1. 32-28 19-23 2. 31-26");
  await player.sees(".notice", "31-26 is illegal");
  const buffer = Buffer.from('[White "Zoë"]\r\n1. 31-26 *\r\n\r\n[White "René"]\r\n1. 35-30 *\r\n', "latin1");
  await player.page.getByLabel("Or open a file").setInputFiles({ name: "games.pdn", mimeType: "text/plain", buffer });
  await player.page.waitForFunction(() => document.querySelector("textarea")?.value.includes("Zoë"));
  await player.press("Analyse");
  await player.page.getByLabel("Game", { exact: true }).selectOption({ label: "2. René – ?" });
  await player.sees(".moves", "35-30");
});
