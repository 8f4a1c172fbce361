// The form that adds files to the collection of one's own machine.

/** @import {Imported} from "../types.js" */
import { fill, h } from "../dom.js";
import { encodingSelect, field, guessNotice, variantSelect } from "../forms.js";
import { explain, explainCause } from "../http.js";
import { t } from "../language.js";
import * as api from "./api.js";

/** @param {boolean} isOpen @param {() => unknown} changed */
export function importForm(isOpen, changed) {
  const files = h("input", { type: "file", multiple: true, required: true });
  const [variant, encoding] = [variantSelect("normal"), encodingSelect()];
  const outcomes = h("div", { class: "form imported", role: "status" });
  const form = h(
    "form",
    { class: "form" },
    field(t.filesToImport, files),
    h("div", { class: "pair" }, field(t.variantUnlessNamed, variant), field(t.encoding, encoding)),
    h("div", { class: "buttons" }, h("button", {}, t.import)),
    outcomes,
  );
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    fill(outcomes);
    const options = { variant: variant.value, ...(encoding.value && { encoding: encoding.value }) };
    for (const file of [...(files.files ?? [])]) {
      const [name, progress] = [h("b", {}, file.name), h("progress", { "aria-label": file.name })];
      const outcome = outcomes.appendChild(h("div", {}, name, progress));
      const lines = await api
        .upload(file, options, (share) => progress.setAttribute("value", `${share}`))
        .then(describe, (error) => [h("p", { class: "notice" }, explain(error))]);
      fill(outcome, name, ...lines);
    }
    await changed();
    form.ariaBusy = "false";
  });
  return h("details", { open: isOpen }, h("summary", {}, t.importGames), form);
}

/** @param {Imported} imported */
function describe({ totals: { added, already_there, bad }, notes }) {
  const lines = notes.map(({ source, cause, guesses = [] }) =>
    h("p", { class: "notice" }, `${source}: ${cause ? explainCause(cause) : guessNotice(guesses)}`),
  );
  return [h("p", {}, t.imported(added, already_there, bad)), ...lines];
}
