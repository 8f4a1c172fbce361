import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "../support/browser.js";

const { visitor } = useSite();

test("each variant is played, kept as its own, reviewed and explained", async () => {
  const player = await (await visitor()).open();
  for (const [name, men, rule] of [
    ["Killer", 20, "right behind it"],
    ["Breakthrough", 20, "first player to crown"],
    ["Losing", 20, "You win when it is your turn"],
    ["Frisian", 20, "along rows and columns"],
    ["Frysk!", 5, "5 men on its back row"],
  ]) {
    await player.press("New game");
    await player.page.getByLabel("Variant").selectOption({ label: `${name}` });
    await player.leaveBy(() => player.confirm());
    assert.equal(await player.page.locator(".piece.white").count(), men);
    await player.anyMove();
    await player.leaveBy(() => player.page.locator(".banner a").click());
    await player.sees(".rules section", rule);
    await player.follow("Play");
    await player.leaveBy(() => player.press("Review"));
    await player.sees(".title", name);
    await player.page.locator(".graph polygon").waitFor();
    await player.follow("Play");
  }
  await player.open("library");
  await player.sees(".games li", "Frysk! · Easy");
  assert.equal((await player.post("daily", { nickname: "Ada" })).variant, "normal");
});

test("a Frisian man captures along a row, and a king that has moved three times is told so", async () => {
  const player = await (await visitor()).setUp({ variant: "frisian", fen: "W:W28,50:B5,27" });
  await player.sees(".status", "You must capture 1 piece");
  await player.move(28, 26);
  assert.equal((await player.moves())[0], "28x26");
  await player.setUp({ variant: "frisian", fen: "W:WK47,50:B1:+0+347" });
  await player.tap(47);
  await player.sees(".notice", "three times in a row");
});

test("each variant's own way to end is named", async () => {
  const player = await (await visitor()).setUp({ variant: "breakthrough", fen: "W:W7:B25" });
  await player.move(7, 1);
  await player.sees(".result", /You win.*You have the first king/);
  await player.setUp({ variant: "losing", fen: "W:W32:B5,21" });
  await player.move(32, 27);
  await player.sees(".result", /You win.*108 points.*You have no pieces left.*2 pieces left to Damier/);
  await player.open("position/losing/W:W32:B5,21/32-27,21x32/2");
  await player.sees(".lines", "White wins");
  await player.setUp({ variant: "frisian", fen: "W:WK47:BK1" });
  await player.sees(".count", "King against king: 0 of 2");
});
