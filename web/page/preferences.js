// The player's settings. A browser that refuses storage keeps them until the page is closed.

/** @typedef {"language" | "sound" | "pasted"} Preference */

/** @type {Map<Preference, string>} */
const chosen = new Map();

/** @param {Preference} name */
export function recall(name) {
  try {
    return chosen.get(name) ?? localStorage.getItem(`damier.${name}`);
  } catch {
    return null;
  }
}

/** @param {Preference} name @param {string} value */
export function remember(name, value) {
  chosen.set(name, value);
  try {
    localStorage.setItem(`damier.${name}`, value);
  } catch {
    // The map above stands in.
  }
}
