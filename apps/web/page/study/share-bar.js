// White's wins, the draws and Black's wins as one bar.

/** @import {Side} from "../types.js" */
import { h } from "../dom.js";
import { t } from "../language.js";

/**
 * @param {{win: number, draw: number, loss: number}} shares from 0 to 1
 * @param {Side} side whose they are
 * @param {number} least the smallest percentage that has room for its figure
 */
export function shareBar({ win, draw, loss }, side, least) {
  const shares = (side === "white" ? [win, draw, loss] : [loss, draw, win]).map((share) => Math.round(100 * share));
  const label = [t.sides.white, t.outcomes.draw, t.sides.black]
    .map((name, index) => `${name} ${shares[index]}%`)
    .join(", ");
  const parts = shares.map((share) => {
    const part = h("span", {}, share >= least && `${share}%`);
    part.style.width = `${share}%`;
    return part;
  });
  return h("div", { class: "chances", role: "img", "aria-label": label, title: label }, ...parts);
}
