import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { PHONE, useSite } from "../support/browser.js";
import { binary } from "../support/server.js";

const { server, visitor } = useSite();

test("a whole game by taps on a 360 px phone is scored, and saved as PDN", async () => {
  const player = await (await visitor(PHONE)).open();
  await player.page.getByLabel("Medium").check();
  await player.sees(".top", "Medium");
  while ((await player.page.locator(".result").count()) === 0) await player.anyMove();
  const count = (side) => player.page.locator(`.piece.${side}`).count();
  const [left, taken] = [await count("white"), 20 - (await count("black"))];
  const points = { "You win": 100 + 4 * left, Draw: 50 + 2 * taken, "You lose": 2 * taken };
  assert.equal(await player.text(".points"), `${points[await player.text(".result h2")]} points`);
  await player.assertFitsScreen();

  const [download] = await Promise.all([player.page.waitForEvent("download"), player.page.getByText("PDN").click()]);
  const verdict = execFileSync(binary, ["pdn", "check", await download.path()], { encoding: "utf8" });
  assert.match(verdict, new RegExp(`, ${(await player.moves()).length} plies, 0 bad`));
  assert.match(readFileSync(await download.path(), "utf8"), /\[Black "Damier \(medium\)"\]/);
});

test("a game survives a reload, and a server that is killed", async () => {
  const player = await (await visitor()).open();
  await player.anyMove();
  const moves = await player.moves();
  await player.open();
  assert.deepEqual(await player.moves(), moves);

  await server.kill();
  await player.anyMove();
  await player.sees(".notice", "The server does not answer");
  assert.deepEqual(await player.moves(), moves);
  await server.start();
  await player.anyMove();
  await player.open();
  assert.deepEqual((await player.moves()).slice(0, -2), moves);
});

test("a move from a window that has fallen behind changes nothing", async () => {
  const player = await (await visitor()).open();
  const { game } = await player.me();
  const { moves } = await player.post(`games/${game.id}/move`, { revision: 0, move: "35-30" });
  await player.move(31, 26);
  await player.sees(".notice", "another window");
  assert.deepEqual(
    await player.moves(),
    moves.map((move) => move.pdn),
  );
});

test("the player can have Black against the hard level, ask for a hint, look back and take back", async () => {
  const player = await (await visitor()).open();
  await player.page.getByLabel("Hard").check();
  await player.settled();
  await player.page.getByRole("radio", { name: "Black" }).check();
  await player.settled();
  await player.sees(".top", "Hard");
  assert.ok((await player.centre(1)).y > (await player.centre(50)).y);
  const opening = await player.moves();
  assert.equal(opening.length, 1);

  await player.press("Hint");
  const hint = (await player.page.locator(".arrow").getAttribute("data-move")) ?? "";
  await player.sees(".notice", `Try ${hint}.`);
  await player.move(...hint.split("-"));
  assert.equal((await player.moves())[1], hint);

  await player.press("To the start");
  assert.deepEqual([await player.marked("last"), await player.marked("movable")], [[], []]);
  await player.press("Take back");
  await player.settled();
  assert.deepEqual(await player.moves(), opening);
});
