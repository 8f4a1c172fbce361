// The page's language: the player's choice, or else the first of the browser's that we speak.

import { en } from "./lang/en.js";
import { fr } from "./lang/fr.js";
import { nl } from "./lang/nl.js";
import { recall, remember } from "./preferences.js";

export const languages = [fr, nl, en];

/** The texts of the current language. */
export let t = preferred();

function preferred() {
  const wanted = [recall("language"), ...navigator.languages].map((tag) => tag?.toLowerCase().split("-")[0]);
  return wanted.map((code) => languages.find((language) => language.code === code)).find(Boolean) ?? en;
}

/** @param {string} code */
export function chooseLanguage(code) {
  remember("language", code);
  t = preferred();
}

/** @param {string} day as YYYY-MM-DD */
export function longDate(day) {
  return new Date(day).toLocaleDateString(t.locale, { dateStyle: "long", timeZone: "UTC" });
}
