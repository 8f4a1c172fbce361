// The binary under test.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const binary = process.env.DAMIER ?? "damier";

/** `damier serve` on a free port of the loopback address, with a database of its own. */
export class Server {
  dir = mkdtempSync(join(tmpdir(), "damier-"));
  url = "";
  /** @type {import("node:child_process").ChildProcess | undefined} */
  #child;

  /** After a `kill`, it comes back at the same address. */
  async start() {
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const env = { ...process.env, DAMIER_DATA: this.dir };
    const child = spawn(binary, ["serve", "--listen", listen], { env, stdio: ["ignore", "pipe", "inherit"] });
    this.#child = child;
    for await (const line of createInterface(child.stdout)) {
      this.url = line.replace("listening on ", "");
      return;
    }
    throw new Error("the server ended before it listened");
  }

  async kill() {
    if (this.#child?.kill("SIGKILL")) await once(this.#child, "exit");
  }

  async remove() {
    await this.kill();
    rmSync(this.dir, { recursive: true });
  }
}
