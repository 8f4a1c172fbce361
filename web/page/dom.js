// Building elements. Strings become text nodes, never markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(withAttributes(document.createElement(tag), attributes), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);
}

/** @template {Element} E @param {E} element @param {Attributes} attributes */
function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

/** Replaces an element's contents. @template {Element} E @param {E} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  return element;
}

/** @param {Attributes} attributes @param {() => unknown} action @param {Child[]} children */
export function button(attributes, action, ...children) {
  const element = h("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", action);
  return element;
}

/** @param {string} name a symbol of icons.svg */
export function icon(name) {
  return svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: `img/icons.svg#${name}` }));
}

/** @param {string} name @param {string} label @param {() => unknown} action */
export function iconButton(name, label, action) {
  return button({ class: "plain", "aria-label": label, title: label }, action, icon(name));
}

/** Has a screen reader say something. @param {string} text */
export function announce(text) {
  const log = document.getElementById("announcer");
  log?.append(h("p", {}, text));
  if (log && log.childElementCount > 8) log.firstElementChild?.remove();
}

/** @param {string} question @param {string} yes @param {string} no @returns {Promise<boolean>} */
export function confirmed(question, yes, no) {
  const dialog = h("dialog", { "aria-label": question }, h("p", {}, question));
  const refuse = button({}, () => dialog.close(), no);
  const accept = button({ class: "primary" }, () => dialog.close("yes"), yes);
  dialog.append(h("div", { class: "buttons" }, refuse, accept));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}
