// Chromium, and a visitor who uses the page as a person does.

import assert from "node:assert/strict";
import { after, afterEach, before } from "node:test";
import { chromium } from "playwright-core";
import { Server } from "./server.js";

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

export const launch = () => chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu"] });

/** Gives the calling spec a server and a browser. A test fails if a page logs an error or loads from elsewhere. */
export function useSite() {
  const server = new Server();
  /** @type {import("playwright-core").Browser} */
  let browser;
  /** @type {string[]} */
  const faults = [];
  before(async () => {
    [browser] = await Promise.all([launch(), server.start()]);
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    assert.deepEqual(faults.splice(0), []);
  });
  after(() => Promise.all([browser?.close(), server.remove()]));

  /** A browser of its own, with no cookie yet. @param {import("playwright-core").BrowserContextOptions} options */
  async function visitor(options = {}) {
    const context = await browser.newContext({
      baseURL: server.url,
      viewport: { width: 900, height: 600 },
      locale: "en-GB",
      reducedMotion: "reduce",
      ...options,
    });
    context.setDefaultTimeout(60_000);
    const page = await context.newPage();
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("request", (request) => request.url().startsWith(server.url) || faults.push(request.url()));
    page.on("console", (message) => {
      const isRefusal = message.location().url.includes("/api/") || message.text().includes("net::ERR_CONNECTION");
      if (message.type() === "error" && !isRefusal) faults.push(`${message.text()} ${message.location().url}`);
    });
    return new Visitor(page, options.hasTouch);
  }
  return { server, visitor };
}

export class Visitor {
  /** @param {import("playwright-core").Page} page */
  constructor(page, hasTouch = false) {
    this.page = page;
    this.hasTouch = hasTouch;
  }

  /** Loads a screen afresh. */
  async open(screen = "play") {
    await this.page.goto("about:blank");
    await this.page.goto(`/#/${screen}`);
    await this.page.locator("main > :not(noscript)").waitFor();
    return this;
  }

  /** Opens a game that starts from a position, or after some moves. */
  async setUp(game) {
    await this.post("games", { level: "easy", ...game });
    return this.open();
  }

  async post(path, data) {
    const response = await this.page.request.post(`/api/${path}`, { data });
    assert.ok(response.ok(), await response.text());
    return response.json();
  }

  async me() {
    return (await this.page.request.get("/api/me")).json();
  }

  square(number) {
    return this.page.locator(`[data-square="${number}"]`);
  }

  async centre(number) {
    const box = await this.square(number).boundingBox();
    assert.ok(box);
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }

  async tap(...squares) {
    for (const square of squares) {
      const { x, y } = await this.centre(square);
      await (this.hasTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
    }
  }

  /** Taps, and waits for the reply. */
  async move(...squares) {
    await this.tap(...squares);
    await this.settled();
  }

  /** Plays the first move that the board offers. */
  async anyMove() {
    await this.tap((await this.marked("movable"))[0]);
    await this.tap((await this.marked("target"))[0]);
    for (let vias = await this.marked("via"); vias.length > 0; vias = await this.marked("via")) await this.tap(vias[0]);
    await this.settled();
  }

  async settled() {
    await this.page.waitForFunction(() => document.querySelector('.stage[aria-busy="false"]'));
  }

  async press(name) {
    await this.page.getByRole("button", { name, exact: true }).last().click();
  }

  async resign() {
    await this.press("Resign");
    await this.page.locator("dialog .primary").click();
    await this.page.locator(".result").waitFor();
  }

  /** The squares that carry a mark, in ascending order. */
  async marked(mark) {
    const squares = this.page.locator(`.square.${mark}`);
    return (await squares.evaluateAll((all) => all.map((one) => Number(one.dataset.square)))).sort((a, b) => a - b);
  }

  /** Such as "white man", or "" on an empty square. */
  async pieceOn(square) {
    const pieces = this.page.locator(`.piece[data-on="${square}"]`);
    return pieces.evaluateAll((all) => all.map((piece) => piece.className.replace("piece ", "")).join());
  }

  moves() {
    return this.page.locator(".moves button").allTextContents();
  }

  text(selector) {
    return this.page.locator(selector).first().innerText();
  }

  /** Waits until an element holds a text. */
  async sees(selector, text) {
    await this.page.locator(selector).filter({ hasText: text }).first().waitFor({ state: "attached" });
  }

  async assertFitsScreen() {
    const overflowing = await this.page.evaluate(() =>
      [...document.querySelectorAll("html, header, nav, .panel, .actions, .player, .page")]
        .filter((element) => element.scrollWidth > element.clientWidth || element.scrollWidth > screen.width)
        .map((element) => element.className || element.tagName),
    );
    assert.deepEqual(overflowing, []);
  }
}
