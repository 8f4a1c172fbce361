import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { build, createServer, preview } from "vite";
import { nativeResult, PACKAGE } from "./support.js";

const APP = {
  "package.json": '{ "type": "module" }',
  "index.html": '<!doctype html><script type="module" src="/main.js"></script>',
  "main.js": `
    import { Engine, Game } from "damier";
    const search = new Engine().search(new Game(null, { variant: "killer" }), { nodes: 5000 });
    search.then(({ best, score, nodes }) => console.info(JSON.stringify([best.hub, score, nodes])));`,
};

const root = mkdtempSync(join(tmpdir(), "damier-vite-"));
after(() => rmSync(root, { recursive: true }));
for (const [name, text] of Object.entries(APP)) writeFileSync(join(root, name), text);
// The package is already built, so its prepack script is skipped.
const flags = ["--silent", "--offline", "--ignore-scripts", "--no-audit", "--cache", join(root, ".npm")];
const npm = (...args) => execFileSync("npm", [...args, ...flags], { cwd: root, encoding: "utf8" }).trim();
npm("install", `./${npm("pack", fileURLToPath(PACKAGE))}`);

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu"] });
after(() => browser.close());

/** @type {import("vite").InlineConfig} */
const config = { root, logLevel: "error", server: { host: "127.0.0.1", port: 0 }, preview: { port: 0 } };

async function assertAppSearches(context, server) {
  const page = await browser.newPage();
  context.after(() => page.close().then(() => server.close()));
  const result = new Promise((resolve, reject) => {
    page.on("console", (message) => message.type() === "info" && resolve(JSON.parse(message.text())));
    page.on("pageerror", reject);
  });
  const [found] = await Promise.all([result, page.goto(server.resolvedUrls.local[0])]);
  assert.deepEqual(found, nativeResult("killer", 5000, "W:W31-50:B1-20"));
}

test("an app searches under Vite's development server", { timeout: 60_000 }, async (context) => {
  await assertAppSearches(context, await (await createServer(config)).listen());
});

test("an app that Vite has built searches", { timeout: 60_000 }, async (context) => {
  await build(config);
  await assertAppSearches(context, await preview(config));
});
