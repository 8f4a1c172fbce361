// A worker that speaks Hub: each message, in either direction, is one line of text.
//
// The binary's Hub session runs in a nested worker, so that this one can receive `stop` during a search.

import { newFlag, raise } from "./flag.js";
import { parent } from "./host.js";
import { Remote } from "./remote.js";

/** @import { Flag } from "./flag.js" */

const port = parent();
const remote = new Remote();

/**
 * The running and queued searches, oldest first.
 * @type {{ stop: Flag, ponderHit: Flag, started: Promise<void> }[]}
 */
const searches = [];
let lastCall = Promise.resolve();

/**
 * @param {string} line
 * @param {string | undefined} command
 */
function forward(line, command) {
  const flags = command === "go" ? { stop: newFlag(), ponderHit: newFlag() } : undefined;
  if (flags) searches.push({ ...flags, started: lastCall });
  lastCall = remote
    .call("hub", { line, needsFiles: command === "init" || command === "go", ...flags }, port.send)
    .catch((error) => {
      port.send(`error message="${error.message.replaceAll('"', "'")}"`);
      if (flags) port.send("done");
    })
    .finally(() => {
      if (!flags) return;
      searches.shift();
      Object.values(flags).forEach(raise);
    });
}

/** @param {string} line */
function receive(line) {
  const [command] = line.trim().split(/\s/, 1);
  const [running, newest] = [searches[0], searches.at(-1)];
  if (command === "stop" || command === "quit") for (const search of searches) raise(search.stop);
  if (command === "quit") lastCall.then(() => port.close());
  else if (command === "ping" && running) running.started.then(() => port.send("pong"));
  else if (command === "ponder-hit" && newest) raise(newest.ponderHit);
  else forward(line, command);
}

port.listen((message) => String(message).split("\n").forEach(receive));
