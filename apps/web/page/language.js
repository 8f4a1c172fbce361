// The page's language: the user's choice, or else the first of the browser's languages that we have.

import { getPreference, setPreference } from "./preferences.js";

export const LANGUAGES = { fr: "Français", nl: "Nederlands", en: "English" };

/** The texts of the current language. */
export let t = await load([getPreference("language"), ...navigator.languages]);

/** @param {(string | null)[]} wanted @returns {Promise<typeof import("./lang/en.js").texts>} */
async function load(wanted) {
  const codes = wanted.map((tag) => tag?.toLowerCase().split("-")[0] ?? "");
  return (await import(`./lang/${codes.find((code) => Object.hasOwn(LANGUAGES, code)) ?? "en"}.js`)).texts;
}

/** @param {string} code */
export async function chooseLanguage(code) {
  setPreference("language", code);
  t = await load([code]);
}

/** @param {string} day as YYYY-MM-DD */
export function longDate(day) {
  return new Date(day).toLocaleDateString(t.locale, { dateStyle: "long", timeZone: "UTC" });
}
