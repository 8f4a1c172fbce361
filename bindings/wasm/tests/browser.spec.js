import assert from "node:assert/strict";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";
import { nativeResult, serve } from "./support.js";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu"] });
after(() => browser.close());

async function visit(context, path, changes = {}) {
  const site = Object.assign(await serve(), changes);
  const page = await browser.newPage();
  context.after(() => page.close().then(site.close));
  page.setDefaultTimeout(60_000);
  await page.goto(site.url + path);
  return { site, page };
}

/** Opening any file gives an empty page with the site's origin. */
const BLANK = "/example/style.css";

const dataFiles = (site) => site.sent.flatMap(({ pathname }) => pathname.match(/\w+\.\w+(?=\.bin$)/) ?? []).sort();

/** Runs in the page. Stops an endless search once it is under way, and returns the worker's lines, newest first. */
function stopOverHub() {
  const worker = new Worker("/lib/hub.js", { type: "module" });
  for (const line of ["hub", "init", "pos start", "level infinite", "go analyze"]) worker.postMessage(line);
  const received = [];
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => {
      received.unshift(data);
      if (data.startsWith("info depth=14")) worker.postMessage("stop");
      if (data.startsWith("done")) resolve({ received, isIsolated: crossOriginIsolated });
    };
  });
}

test("the Hub worker stops on request, with or without cross-origin isolation", async (context) => {
  const isolating = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };
  for (const headers of [{}, isolating]) {
    const { page } = await visit(context, BLANK, { headers });
    const { received, isIsolated } = await page.evaluate(stopOverHub);
    assert.equal(isIsolated, headers === isolating);
    assert.match(received[0], /^done move=3/);
    assert.ok(received.some((line) => line.startsWith("info depth=14")));
  }
});

test("an error names a policy that blocks stopping, or a missing file", async (context) => {
  const headers = { "content-security-policy": "connect-src 'self'" };
  for (const [changes, cause] of /** @type {const} */ ([
    [{ headers }, /^error .*connect-src blob:/],
    [{ missing: /net\.bin$/ }, /^error .*normal\.net\.bin: status 404/],
  ])) {
    const { page } = await visit(context, BLANK, changes);
    assert.match((await page.evaluate(stopOverHub)).received[1], cause);
  }
});

test("a web page that is served in place of a file is named as the cause", async (context) => {
  const { page } = await visit(context, BLANK);
  await page.route("**/*.wasm", (route) => route.fulfill({ contentType: "text/html", body: "<!doctype html>" }));
  const loading = page.evaluate((library) => import(library), "/lib/index.js");
  await assert.rejects(loading, /damier_bg\.wasm: the server sent a web page/);
});

test("a page finds what the binary finds, and fetches only its own variant's files", async (context) => {
  const { page, site } = await visit(context, BLANK);
  const found = await page.evaluate(async (library) => {
    const { Engine, Game } = await import(library);
    const { best, score, nodes } = await new Engine().search(new Game(null, { variant: "losing" }), { nodes: 30000 });
    return [best.hub, score, nodes];
  }, "/lib/index.js");
  assert.deepEqual(found, nativeResult("losing", 30000, "W:W31-50:B1-20"));
  assert.deepEqual(dataFiles(site), ["losing.net"]);
});

test("the example plays and analyses", async (context) => {
  const { page, site } = await visit(context, "/example/index.html");
  await page.click("#square-32");
  await page.click("#square-28");
  await page.getByText(/^32-28 \d\d-\d\d$/).waitFor();
  assert.deepEqual(dataFiles(site), ["normal.dtb", "normal.net"]);
  context.diagnostic(`${site.sent.reduce((sum, { body }) => sum + gzipSync(body).length, 0)} bytes, compressed`);

  await page.selectOption("#role", "analyse");
  await page
    .locator("#lines li", { hasText: /depth [5-9]|depth \d\d/ })
    .first()
    .waitFor();
  await page.fill("#fen", "W:W32:B27");
  await page.click("text=New game");
  await page.locator("#lines li", { hasText: "32x21" }).waitFor();
  await page.click("#square-32");
  await page.click("#square-21");
  await page.getByText("White wins.").waitFor();
});
