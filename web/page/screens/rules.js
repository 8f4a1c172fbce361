// The rules, and the questions that newcomers ask.

import { h } from "../dom.js";
import { t } from "../language.js";

export async function rulesScreen() {
  const sections = t.rules.map(([heading, ...paragraphs]) =>
    h("section", {}, h("h2", {}, heading), ...paragraphs.map((paragraph) => h("p", {}, paragraph))),
  );
  return h("article", { class: "page rules" }, h("h1", {}, t.rulesTitle), ...sections);
}
