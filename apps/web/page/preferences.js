// The player's settings. A browser that refuses storage keeps them until the page is closed.

/** @typedef {"language" | "sound" | "engine" | "lines" | "level" | "pasted"} Preference */

/** @type {Map<Preference, string>} */
const chosen = new Map();

/** The pasted text is stored per tab, and the rest per browser. @param {Preference} name */
const storage = (name) => (name === "pasted" ? sessionStorage : localStorage);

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
