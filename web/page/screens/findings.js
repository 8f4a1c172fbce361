// How the review shows what the engine found. Every score on screen is White's.

/** @import {Judgement, MoveReview, Review, ScoredLine, Side, Summary} from "../types.js" */
import { button, h, svg } from "../dom.js";
import { t } from "../language.js";

export const MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** Above this many men, a score is a proven win. */
const PROVEN = 80;

/** @param {number} score */
function scoreText(score) {
  if (Math.abs(score) > PROVEN) return score > 0 ? "2-0" : "0-2";
  return score.toLocaleString(t.locale, { minimumFractionDigits: 2, signDisplay: "exceptZero" });
}

/** White's, drawn and Black's chances as a bar, and the lines. @param {ScoredLine[]} lines @param {Side} side @param {(hub: string) => unknown} play */
export function bestLines(lines, side, play) {
  const { win = 0, draw = 0, loss = 0 } = lines[0] ?? {};
  const shares = (side === "white" ? [win, draw, loss] : [loss, draw, win]).map((share) => Math.round(100 * share));
  const label = [t.sides.white, t.outcomes.draw, t.sides.black]
    .map((name, index) => `${name} ${shares[index]}%`)
    .join(", ");
  const parts = shares.map((share) => {
    const part = h("span", {}, share >= 12 && `${share}%`);
    part.style.width = `${share}%`;
    return part;
  });
  const rows = lines.map(({ score, moves }) => {
    const text = h("span", {}, moves.map(({ pdn }) => pdn).join(" "));
    return button(
      { class: "plain" },
      () => play(moves[0].hub),
      h("b", {}, scoreText(side === "white" ? score : -score)),
      text,
    );
  });
  return [h("div", { class: "chances", role: "img", "aria-label": label, title: label }, ...parts), ...rows];
}

/** @param {MoveReview} move @param {Judgement} judgement @param {(hub: string) => unknown} show */
export function comment({ number, played, best: [best], missed_shot, allowed_shot }, judgement, show) {
  return h(
    "div",
    { class: "comment" },
    h("h2", { class: judgement }, `${number} ${played.pdn}${MARKS[judgement]} ${t.judgements[judgement]}`),
    h(
      "p",
      {},
      `${t.bestWas} `,
      button({}, () => show(best.hub), best.pdn),
    ),
    missed_shot && h("p", { class: "note" }, t.missedShot(missed_shot.gives, missed_shot.takes)),
    allowed_shot && h("p", { class: "note" }, t.allowedShot(allowed_shot.gives, allowed_shot.takes)),
  );
}

/** @param {Summary} summary */
export function summary({ accuracy, inaccuracies, mistakes, blunders }) {
  /** @type {[Judgement, number][]} */
  const counts = [
    ["inaccuracy", inaccuracies],
    ["mistake", mistakes],
    ["blunder", blunders],
  ];
  const marks = counts
    .filter(([, count]) => count > 0)
    .map(([kind, count]) => h("b", { class: kind, title: t.judgements[kind] }, ` ${count}${MARKS[kind]}`));
  return h("small", {}, accuracy !== null && h("span", { title: t.accuracy }, `${Math.round(accuracy)}%`), ...marks);
}

/** White's expected result through the game. A tap goes to that move. @param {Review} review @param {number} ply @param {(ply: number) => unknown} go */
export function scoreGraph({ moves }, ply, go) {
  const heights = [moves[0]?.before, ...moves.map(({ after }) => after)].map((at) => 95 - 90 * (at?.expected ?? 0.5));
  /** @param {number} index */
  const x = (index) => (100 * index) / moves.length;
  const points = `0,100 ${heights.map((y, index) => `${x(index)},${y}`).join(" ")} 100,100`;
  const dots = moves.map(({ judgement }, index) =>
    judgement ? svg("circle", { class: judgement, cx: `${x(index + 1)}%`, cy: `${heights[index + 1]}%`, r: 4 }) : null,
  );
  const graph = svg(
    "svg",
    { role: "img", "aria-label": t.graph },
    svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, svg("polygon", { points })),
    svg("line", { x2: "100%", y1: "50%", y2: "50%" }),
    svg("line", { class: "now", x1: `${x(ply)}%`, x2: `${x(ply)}%`, y2: "100%" }),
    ...dots,
  );
  graph.addEventListener("click", ({ clientX }) => {
    const { left, width } = graph.getBoundingClientRect();
    go(Math.round(Math.min(1, Math.max(0, (clientX - left) / width)) * moves.length));
  });
  return graph;
}
