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

  /** After a `kill`, it comes back at the same address. @param {string} [time] sets its clock, in UTC */
  async start(time) {
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const clock = time && {
      LD_PRELOAD: process.env.LIBFAKETIME,
      FAKETIME: `@${time}`,
      FAKETIME_DONT_FAKE_MONOTONIC: "1",
      FAKETIME_DISABLE_SHM: "1",
      TZ: "UTC",
    };
    const env = { ...process.env, ...clock, DAMIER_DATA: this.dir };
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

  /** @param {string} [time] */
  async restart(time) {
    await this.kill();
    await this.start(time);
  }

  async remove() {
    await this.kill();
    rmSync(this.dir, { recursive: true });
  }
}
