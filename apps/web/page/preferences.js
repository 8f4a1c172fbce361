// The player's settings. A browser that refuses storage keeps them until the page is closed.

/** @typedef {"language" | "sound" | "engine" | "lines" | "explorer" | "explored" | "level" | "pasted"} Preference */

/** @type {Map<Preference, string>} */
const chosen = new Map();

/** What the user is working on is stored per tab, and the rest per browser. @param {Preference} name */
const storage = (name) => (["pasted", "explored"].includes(name) ? sessionStorage : localStorage);

/** @param {Preference} name */
export function getPreference(name) {
  try {
    return chosen.get(name) ?? storage(name).getItem(`damier.${name}`);
  } catch {
    return null;
  }
}

/** @param {Preference} name @param {string} value */
export function setPreference(name, value) {
  chosen.set(name, value);
  try {
    storage(name).setItem(`damier.${name}`, value);
  } catch {
    // Storage is unavailable, so only `chosen` holds the value.
  }
}
