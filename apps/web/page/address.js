// The part of the address after `#`: a screen's name, and what it shows.

/** @param {(string | number)[]} parts */
export function address(...parts) {
  const escaped = parts.map((part) => encodeURIComponent(part).replace(/%3A|%2C|%2B/g, decodeURIComponent));
  return `#/${escaped.join("/")}`;
}

export function addressParts() {
  // Unlike decodeURIComponent, this takes a link that was cut off inside an escape.
  const decode = (/** @type {string} */ part) => new URLSearchParams(`part=${part.replaceAll("+", "%2B")}`).get("part");
  return location.hash.split("/").flatMap((part, index) => (index > 0 ? [decode(part) ?? ""] : []));
}

/** Shows a screen, afresh if it is the present one. @param {string} to */
export function visit(to) {
  if (to === location.hash) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.assign(to);
}

/** Gives what is on screen its own address, unless the player has left it. @param {string} to @param {AbortSignal} signal */
export function settleOn(to, signal) {
  if (!signal.aborted && to !== location.hash) history.replaceState(null, "", to);
}

/** @param {import("./types.js").GameSummary} game */
export const gameAddress = ({ daily, id }) => address(daily ? "daily" : "play", id);
