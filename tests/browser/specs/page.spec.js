import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, useSite } from "../support/browser.js";

const { visitor } = useSite();

for (const [locale, code, turn, checkers] of [
  ["fr-BE", "fr", "À vous de jouer", "dames anglaises"],
  ["nl-NL", "nl", "Jij bent aan zet", "Engels dammen"],
  ["de-DE", "en", "Your turn", "English checkers"],
]) {
  test(`a ${locale} phone gets every screen in ${code}, within 360 px`, async () => {
    const player = await (await visitor({ ...PHONE, locale })).open();
    assert.equal(await player.page.locator("html").getAttribute("lang"), code);
    assert.equal(await player.text(".status h2"), turn);
    assert.equal((await player.page.locator(".board").boundingBox())?.width, 360);
    for (const link of await player.page.locator("nav a").all()) {
      await player.open((await link.getAttribute("href"))?.slice(2));
      await player.assertFitsScreen();
      assert.doesNotMatch(await player.text("body"), /undefined|\[object/);
    }
    await player.sees(".rules h2", checkers);
  });
}

test("the language switch keeps the game, and is remembered", async () => {
  const player = await (await visitor()).open();
  await player.move(31, 26);
  await player.page.getByLabel("Language").selectOption("nl");
  await player.sees(".actions", "Opgeven");
  await player.open();
  await player.sees(".actions", "Opgeven");
  assert.equal((await player.moves())[0], "31-26");
});

test("the page loads in under 150 KB, under a strict content security policy", async (context) => {
  const player = await visitor();
  /** @type {import("playwright-core").Response[]} */
  const responses = [];
  player.page.on("response", (response) => responses.push(response));
  await player.open();
  await player.page.waitForLoadState("networkidle");
  let bytes = 0;
  for (const response of responses) {
    const { responseBodySize, responseHeadersSize } = await response.request().sizes();
    bytes += responseBodySize + responseHeadersSize;
    assert.match(response.headers()["content-security-policy"] ?? "", /^default-src 'none'(?!.*unsafe)/);
  }
  context.diagnostic(`${bytes} bytes in ${responses.length} responses`);
  assert.ok(bytes > 0 && bytes < 150_000);
});
