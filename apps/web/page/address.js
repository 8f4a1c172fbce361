// Hash routing: the part of the URL after `#` names a screen and what it shows.

/** @param {(string | number)[]} parts */
export function address(...parts) {
  const escaped = parts.map((part) => encodeURIComponent(part).replace(/%3A|%2C|%2B/g, decodeURIComponent));
  return `#/${escaped.join("/")}`;
}

export function addressParts() {
  // Unlike decodeURIComponent, this accepts a link that was cut off inside an escape.
  const decode = (/** @type {string} */ part) => new URLSearchParams(`part=${part.replaceAll("+", "%2B")}`).get("part");
  return location.hash.split("/").flatMap((part, index) => (index > 0 ? [decode(part) ?? ""] : []));
}

/** Goes to a screen, and reloads it if it is the current one. @param {string} to */
export function navigate(to) {
  if (to === location.hash) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.assign(to);
}

/** Replaces the URL with no new history entry, unless the user has left the screen. @param {string} to @param {AbortSignal} signal */
export function replaceAddress(to, signal) {
  if (!signal.aborted && to !== location.hash) history.replaceState(null, "", to);
}

/** @param {import("./types.js").GameSummary} game */
export const gameAddress = ({ daily, id }) => address(daily ? "daily" : "play", id);
