import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, useSite } from "../support/browser.js";

const { server, visitor } = useSite();

const MARKUP = `<img src=x onerror=a()>"]');--\\`;

async function start(player, nickname) {
  await player.page.getByLabel("Nickname").fill(nickname);
  return player.leaveBy(() => player.page.getByRole("button", { name: /^Start/ }).click());
}

const rows = (player) =>
  player.page
    .locator("tbody tr")
    .evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent)));

test("two browsers get the same replies, and the ranking shows their first attempts", async () => {
  await server.restart("2030-04-01 12:00:00");
  const ada = await start(await (await visitor()).open("daily"), "Ada");
  const bob = await start(await (await visitor(PHONE)).open("daily"), MARKUP);
  const eve = await start(await (await visitor()).open("daily"), "Eve");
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
  await ada.leaveBy(() => ada.press("New game"));
  await start(ada, "Ada again");
  await ada.sees(".banner", "Practice");
  await ada.follow("Daily");
  assert.deepEqual(await ada.page.locator(".list b").allTextContents(), ["Practice, not ranked", "Ranked daily game"]);
  await ada.follow("Ranked daily game");
  await ada.sees(".points", points);

  await bob.press("Ranking");
  await bob.sees(".own-place", "Your place: 1 of 3");
  assert.deepEqual(await rows(bob), [
    ["1", "Ada", points],
    ["1", MARKUP, points],
    ["3", "Eve", "0"],
  ]);
  assert.equal(await bob.text("tr[aria-current] bdi"), MARKUP);
  assert.equal(await bob.page.locator("img").count(), 0);
  await bob.assertFitsScreen();

  await eve.open("ranking/2020-01-01");
  await eve.sees(".own-place", "Nobody has finished");
  await eve.page.getByRole("link", { name: "Later day" }).click();
  await eve.sees(".own-place", "Your place: 3 of 3");
});

test("a blank nickname is refused with the reason", async () => {
  const player = await (await visitor()).open("daily");
  await player.page.getByLabel("Nickname").fill("\u2800 ");
  await player.press("Start the ranked game");
  await player.sees(".notice", "1 to 32 visible characters");
});

test("a dialog closes with its screen", async () => {
  const player = await (await visitor()).open("rules");
  await start(await player.follow("Daily"), "Ada");
  await player.press("Resign");
  await player.page.locator("dialog").waitFor();
  await player.leaveBy(() => player.page.evaluate(() => history.go(-2)));
  await player.page.locator("dialog").waitFor({ state: "detached" });
  assert.equal((await player.me()).daily.ending, null);
});

test("a ranked game is not reviewed until it has ended", async () => {
  const player = await start(await (await visitor()).open("daily"), "Ada");
  await player.move(32, 28);
  assert.ok(await player.button("Review").isDisabled());
  const [{ daily }, moves] = [await player.me(), await player.moves()];
  await player.open(`review/${daily.id}`);
  await player.sees(".notice", "cannot be analysed until it has ended");
  await player.paste(moves.join(" "));
  await player.sees(".graph", "cannot be analysed until it has ended");

  await player.follow("Daily");
  await player.resign();
  await player.press("Review");
  await player.page.locator(".graph polygon").waitFor();
});

test("over midnight the page says which day is which, and nothing ranked begins by surprise", async () => {
  await server.restart("2030-05-01 23:30:00");
  const [ada, bob] = [await visitor(), await visitor()];
  for (const player of [ada, bob]) {
    await player.page.clock.install({ time: "2030-05-01T23:30:00Z" });
    await start(await player.open("daily"), "Ada");
  }
  await ada.resign();
  await start(await ada.follow("Daily"), "Ada");
  await ada.move(31, 26);
  await ada.follow("Daily");
  await bob.move(32, 28);
  await server.restart("2030-05-02 00:30:00");

  // This page has not noticed the new day yet.
  await ada.page.evaluate(() => document.querySelector("form")?.requestSubmit());
  await ada.sees(".notice", "A new day has begun");
  await ada.sees(".banner", "2 May 2030");
  assert.equal((await ada.me()).daily.day, "2030-05-01");
  assert.ok(await ada.button("Start the ranked game").isVisible());
  await ada.follow(/Practice.*1 May 2030/);
  assert.equal((await ada.moves())[0], "31-26");

  await bob.page.clock.fastForward("01:00:00");
  await bob.sees(".banner", "Ranked daily game · 1 May 2030 · Today's game");
  await bob.follow("Today's game");
  await bob.sees(".list", "Unfinished");
  await start(bob, "Bob");
  await bob.sees(".banner", "Ranked daily game · 2 May 2030");
});
