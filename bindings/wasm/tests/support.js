// The binary to compare with, and a server for static files.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";

export const PACKAGE = new URL("..", import.meta.url);

export const read = (path) => readFileSync(new URL(path, PACKAGE), "utf8");

export const damier = (...args) => execFileSync(String(process.env.DAMIER), args, { encoding: "utf8" });

/** The binary's best move, score and nodes. */
export function nativeResult(variant, nodes, fen, ...moreFlags) {
  const flags = ["--variant", variant, "--nodes", String(nodes), "--fen", fen, "--lines", "1", "--json"];
  const found = JSON.parse(damier("analyze", ...flags, ...moreFlags));
  return [found.best, found.lines[0].score, found.nodes];
}

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** Serves the package, with no header for cross-origin isolation. */
export async function serve() {
  /** @type {{ pathname: string, body: Buffer }[]} */
  const sent = [];
  const site = { url: "", sent, headers: {}, missing: /^$/, close() {} };
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(String(request.url), site.url);
    const body = await readFile(new URL(`.${pathname}`, PACKAGE)).catch(() => undefined);
    if (!body || site.missing.test(pathname)) return response.writeHead(404).end();
    site.sent.push({ pathname, body });
    const type = TYPES[extname(pathname)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, ...site.headers }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  site.url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
  site.close = () => server.close();
  return site;
}
