import assert from "node:assert/strict";
import { test } from "node:test";
import { isFirefox, useSite } from "../support/browser.js";

const { visitor } = useSite();

test("a tapped piece lights its squares, and a tap on one plays", async () => {
  const player = await (await visitor()).open();
  assert.equal(await player.square(32).innerText(), "32");
  await player.tap(32);
  assert.deepEqual(await player.marked("target"), [27, 28]);
  await player.tap(46);
  assert.deepEqual(await player.marked("target"), []);
  await player.sees(".notice", "no free square");
  await player.move(32, 28);
  const [own, reply = ""] = await player.moves();
  assert.equal(own, "32-28");
  assert.deepEqual(await player.marked("last"), reply.split("-").map(Number));
});

test("a piece can be dragged, and goes back when it is dropped elsewhere", async () => {
  const player = await (await visitor()).open();
  const { mouse } = player.page;
  const drag = async (from, to) => {
    const [start, end] = [await player.centre(from), await player.centre(to)];
    await mouse.move(start.x, start.y);
    await mouse.down();
    await mouse.move(end.x, end.y, { steps: 3 });
    await mouse.up();
    await player.settled();
  };
  const home = await player.page.locator('[data-on="31"]').boundingBox();
  await drag(31, 23);
  assert.deepEqual(await player.page.locator('[data-on="31"]').boundingBox(), home);
  await drag(33, 29);
  assert.equal((await player.moves())[0], "33-29");
});

test("the keyboard plays, and a screen reader hears both moves", async () => {
  const player = await (await visitor()).open();
  const press = async (...keys) => {
    for (const key of keys) await player.page.keyboard.press(key);
  };
  await player.page.getByLabel("Menu").focus();
  await press("Tab", "ArrowLeft", "Enter");
  assert.equal(await player.square(32).getAttribute("aria-label"), "32, white man, selected");
  await press("ArrowUp", "ArrowRight");
  assert.equal(await player.page.locator(":focus").getAttribute("aria-label"), "28, empty, can be reached");
  await press("Enter");
  await player.settled();
  const heard = await player.page.getByRole("log").locator("p").allTextContents();
  assert.equal(heard[0], "White: 32 to 28.");
  assert.match(heard[1] ?? "", /^Black: \d+ to \d+\.$/);
});

test("only the pieces with the biggest capture are ringed, and the others say why they cannot move", async () => {
  const player = await (await visitor()).setUp({ fen: "W:W31,35,50:B1,18,27,30" });
  assert.deepEqual(await player.marked("ringed"), [31]);
  await player.sees(".status", "You must capture 2 pieces");
  for (const square of [35, 50]) {
    await player.tap(31, square);
    assert.match(await player.text(".notice"), /biggest capture is compulsory/);
    assert.deepEqual(await player.marked("target"), []);
  }
  await player.move(31, 13);
  assert.equal(await player.page.locator(".bottom .taken").getAttribute("aria-label"), "2 pieces taken");
});

for (const [via, route] of [
  [13, "48x30x13x36"],
  [25, "48x25x9x36"],
]) {
  test(`of two captures that end on one square, a tap on ${via} chooses ${route}`, async () => {
    const player = await (await visitor()).setUp({ fen: "W:WK48:B14,19,31,34" });
    await player.tap(48, 36);
    await player.sees(".notice", "Several captures end there");
    assert.deepEqual(await player.marked("via"), [9, 13, 25, 30]);
    assert.deepEqual(await player.moves(), []);
    await player.move(via);
    assert.equal((await player.moves())[0], route);
  });
}

test("a capture can end where it began", async () => {
  const player = await (await visitor()).setUp({ fen: "W:W43:B5,28,29,38,39" });
  await player.move(43, 43);
  assert.equal((await player.moves())[0], "43x43");
});

const skip = isFirefox && "its motion is reduced for the whole browser";

test("a capture is shown jump by jump, and its victims leave at the end", { skip }, async () => {
  const player = await (await visitor({ reducedMotion: "no-preference" })).setUp({ fen: "W:W35:B18,19,30" });
  const frames = await player.page.evaluateHandle(() => {
    const seen = new Set();
    const count = (selector) => document.querySelectorAll(selector).length;
    const note = () => seen.add(`${count(".piece.jumped")} of ${count(".piece.black")}`);
    new MutationObserver(note).observe(document.body, { subtree: true, childList: true, attributes: true });
    return seen;
  });
  await player.move(35, 22);
  assert.deepEqual(await frames.evaluate((seen) => [...seen]), ["0 of 3", "1 of 3", "2 of 3", "3 of 3", "0 of 0"]);
});

test("a man that stops on the far row wears a crown", async () => {
  const player = await (await visitor()).setUp({ fen: "W:W7,50:B25,26" });
  await player.move(7, 1);
  assert.equal(await player.pieceOn(1), "white king");
  await player.sees("#announcer", "White: 7 to 1. Crowned.");
});

test("a man that passes over the far row stays a man, and the page says why", async () => {
  const player = await (await visitor()).setUp({ fen: "W:W12:B8,9,36" });
  await player.move(12, 14);
  assert.equal(await player.pieceOn(14), "white man");
  await player.sees(".status", "only passed over the far row");
});
