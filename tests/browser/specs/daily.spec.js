import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, useSite } from "../support/browser.js";

const { visitor } = useSite();

const MARKUP = `<img src=x onerror=a()>"]');--\\`;

async function start(player, nickname) {
  await player.page.getByLabel("Nickname").fill(nickname);
  await player.press("Start");
  await player.settled();
  return player;
}

const rows = (player) =>
  player.page
    .locator("tbody tr")
    .evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent)));

test("two browsers get the same replies, and the ranking shows their first attempts", async (context) => {
  const ada = await start(await (await visitor()).open("daily"), "Ada");
  const bob = await start(await (await visitor(PHONE)).open("daily"), MARKUP);
  const eve = await start(await (await visitor()).open("daily"), "Eve");
  const days = await Promise.all([ada, bob, eve].map(async (player) => (await player.me()).daily.day));
  if (new Set(days).size > 1) return context.skip("midnight fell between the starts");
  assert.equal(await ada.page.getByRole("button", { name: /Hint|Take back/ }).count(), 0);

  const { id } = (await ada.me()).daily;
  for (let move = 0; move < 6 || (await ada.page.locator(".bottom .taken").count()) === 0; move++) {
    await Promise.all([ada.anyMove(), bob.anyMove()]);
  }
  assert.deepEqual(await bob.moves(), await ada.moves());
  await ada.open("daily");
  assert.equal((await ada.me()).daily.id, id);
  assert.equal(await bob.text(".bottom .name"), MARKUP);

  for (const player of [ada, bob, eve]) await player.resign();
  const points = `${Number.parseInt(await ada.text(".points"), 10)}`;
  await ada.page.getByRole("link", { name: "Play again" }).click();
  await start(ada, "Ada again");
  await ada.sees(".banner", "Practice");
  await ada.resign();

  await bob.page.locator(".result").getByRole("link", { name: "Ranking" }).click();
  await bob.sees(".standing", "Your place: 1 of 3");
  assert.deepEqual(await rows(bob), [
    ["1", "Ada", points],
    ["1", MARKUP, points],
    ["3", "Eve", "0"],
  ]);
  assert.equal(await bob.text("tr[aria-current] bdi"), MARKUP);
  assert.equal(await bob.page.locator("img").count(), 0);
  await bob.assertFitsScreen();

  await eve.open("ranking/2020-01-01");
  await eve.sees(".standing", "Nobody has finished");
  await eve.page.getByRole("link", { name: "Later day" }).click();
  await eve.sees(".standing", "Your place: 3 of 3");
});

test("a blank nickname is refused with the reason", async () => {
  const player = await (await visitor()).open("daily");
  await player.page.getByLabel("Nickname").fill("   ");
  await player.press("Start");
  await player.sees(".notice", "1 to 32 visible characters");
});
