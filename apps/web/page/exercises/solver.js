// One exercise, solved move by move.

/** @import {Move, Position, Route} from "../types.js" */
/** @import {Node} from "../tree.js" */
/** @import {Item} from "./series.js" */
import { address, navigate } from "../address.js";
import * as api from "../api.js";
import { pause } from "../board/board.js";
import { announce, fill, h, setDisabled } from "../dom.js";
import { t } from "../language.js";
import { origin, spoken } from "../line.js";
import { Notation } from "../notation.js";
import { actionButton, Stage } from "../stage.js";
import { Tree } from "../tree.js";

const REPLY_PAUSE_MS = 300;
/** For how long the answer to a wrong move stays on the board. */
const REFUTATION_MS = 900;

export class Solver {
  #item;
  #signal;
  /** @type {Stage} */
  #stage;
  /** The moves that have been found or shown. */
  #tree;
  #node;
  /** The position in which the user is to move. @type {Position | null} */
  #position = null;
  #busy = false;
  #hasFailed = false;
  /** @type {"solved" | "shown" | null} */
  #end = null;
  /** The request that records the attempt on the server. @type {Promise<unknown>} */
  #recording = Promise.resolve();
  #notation = new Notation((node) => this.#go(node));
  #buttons;

  /** @param {Item} item @param {() => unknown} next @param {AbortSignal} signal */
  constructor(item, next, signal) {
    const { task, line } = item.exercise;
    this.#item = item;
    this.#signal = signal;
    this.#tree = Tree.ofLine(task.variant, { ...line, moves: [] });
    this.#node = this.#tree.root;
    this.#stage = new Stage("exercise", line.first, (...move) => this.#act(() => this.#try(...move)));
    this.element = this.#stage.element;
    const study = address("position", task.variant, line.fen, line.moves.map(({ pdn }) => pdn).join());
    this.#buttons = {
      hint: actionButton("hint", t.hint, () => this.#hint()),
      solution: actionButton("flag", t.solution, () => this.#act(() => this.#finish("shown"))),
      analyse: actionButton("lens", t.analyse, () => navigate(study)),
      next: actionButton("next", t.nextExercise, () => this.#act(() => this.#recording.then(next))),
    };
    this.#buttons.next.dataset.key = "next-exercise";
    const steps = this.#stage.steps(
      (step) => this.#go(this.#node.step(step)),
      () => this.#go(this.#node),
      signal,
    );
    const dock = h("div", { class: "actions dock" }, ...Object.values(this.#buttons));
    fill(this.#stage.panel, this.#stage.messages, this.#notation.element, steps, dock);
    void this.#act(async () => "");
  }

  /** How many moves of the solution are on the board. */
  get #ply() {
    return this.#tree.root.mainLine.length;
  }

  /** @param {Node} node */
  #go(node) {
    if (this.#busy) return;
    this.#node = node;
    this.#stage.board.draw(node.board, node.move);
    this.#draw();
  }

  #draw() {
    const { title, played, exercise } = this.#item;
    const { task, line } = exercise;
    const [isOver, busy] = [this.#end !== null, this.#busy];
    const goal = t.goals[task.goal ?? "best"](t.sides[line.first]);
    const ending = this.#end === "solved" ? t.solved : t.thatWasTheSolution;
    const note = isOver
      ? this.#hasFailed && t.comesBack
      : this.#ply > 0
        ? t.goOn
        : played && t.playedInGame(played.label);
    fill(
      this.#stage.status,
      h("p", { class: "banner" }, title, task.variant !== "normal" && ` · ${t.variants[task.variant]}`),
      h("h2", { class: this.#end ?? "" }, isOver ? ending : goal),
      note && h("p", { class: "note" }, note),
    );
    this.#stage.drawPlayers({ white: [t.sides.white], black: [t.sides.black] }, this.#node.turn);
    this.#notation.draw(this.#tree, this.#node);
    this.#stage.picker.offer(busy || isOver || this.#node.children.length > 0 ? null : this.#position, line.first);
    const { hint, solution, analyse, next } = this.#buttons;
    setDisabled(hint, busy || isOver);
    setDisabled(solution, busy || isOver);
    setDisabled(analyse, !isOver);
    setDisabled(next, busy);
    next.classList.toggle("urged", isOver);
    this.element.ariaBusy = String(busy);
  }

  /** Runs an action with input disabled, and then lets the user move. @param {() => Promise<unknown>} action may yield a notice */
  async #act(action) {
    this.#go(this.#node.step("last"));
    this.#busy = true;
    this.#stage.notify();
    this.#draw();
    try {
      const notice = await action();
      if (this.#signal.aborted) return;
      this.#position = null;
      if (!this.#end) this.#position = await api.position(this.#tree.movesTo(this.#node));
      if (typeof notice === "string") this.#stage.notify(notice);
    } catch (error) {
      this.#stage.fail(error, () => this.#act(async () => ""));
    }
    this.#busy = false;
    this.#go(this.#node);
    for (const line of this.#stage.status.querySelectorAll("h2, .note")) announce(line.textContent);
  }

  /** @param {Move} move @param {Route} route @param {boolean} dropped */
  async #try(move, route, dropped) {
    const { task, line } = this.#item.exercise;
    const ply = this.#ply;
    if (move.hub === line.moves[ply]?.hub) {
      await this.#show(move, route, dropped);
      return this.#ply < task.solution.length - 1 ? this.#playUpTo(ply + 2) : this.#finish("solved");
    }
    const [judged] = await Promise.all([api.judge(task, ply, move), this.#stage.board.play(move, route, dropped)]);
    // The game's own mistake is never accepted: the review searched it more deeply than `judge` does.
    const isAsGood = judged.as_good && !(ply === 0 && move.hub === this.#item.played?.move?.hub);
    if (isAsGood && (task.goal === null || ply + 1 >= task.solution.length)) {
      this.#node = this.#node.add(move);
      this.#recordAttempt(true);
      this.#end = "solved";
      return t.asGoodAs(line.moves[ply]?.pdn ?? "");
    }
    if (isAsGood) return t.goodButOther(move.pdn);
    this.#recordAttempt(false);
    const { reply } = judged;
    if (reply) await this.#stage.board.play(reply, reply.routes[0]);
    await pause(REFUTATION_MS);
    return t.wrongMove(move.pdn, reply?.pdn);
  }

  /** @param {Move} move @param {Route} route @param {boolean} dropped */
  async #show(move, route, dropped) {
    announce(spoken(this.#node.turn, move));
    this.#node = this.#node.add(move);
    this.#draw();
    await this.#stage.board.play(move, route, dropped);
  }

  /** @param {number} plies */
  async #playUpTo(plies) {
    for (const move of this.#item.exercise.line.moves.slice(this.#ply, plies)) {
      await pause(REPLY_PAUSE_MS);
      if (!this.#signal.aborted) await this.#show(move, move.routes[0], false);
    }
  }

  /** @param {"solved" | "shown"} end */
  #finish(end) {
    this.#recordAttempt(end === "solved");
    this.#end = end;
    return this.#playUpTo(Number.POSITIVE_INFINITY);
  }

  /** Lights the piece that must move. An exercise that needed a hint comes back. */
  #hint() {
    const move = this.#item.exercise.line.moves[this.#ply];
    this.#recordAttempt(false);
    this.#go(this.#node.step("last"));
    if (!move) return;
    this.#stage.board.mark({ ringed: [origin(move)] });
    this.#stage.notify(t.hintPiece(origin(move)));
  }

  /** Records the attempt on the server. Nothing more is recorded after a failure. @param {boolean} solved */
  #recordAttempt(solved) {
    if (this.#hasFailed) return;
    this.#hasFailed = !solved;
    const send = () => {
      this.#recording = api.attempt(this.#item.exercise.task, solved).catch((error) => this.#stage.fail(error, send));
    };
    send();
  }
}
