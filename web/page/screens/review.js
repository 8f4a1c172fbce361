// A game or a position under analysis, in which moves can be tried freely.

/** @import {Line, Move, Review, Route, ScoredLine, Side} from "../types.js" */
import * as api from "../api.js";
import { announce, fill, h } from "../dom.js";
import { t } from "../language.js";
import { opponent, spoken, turnAt } from "../line.js";
import { actionButton, Stage } from "../stage.js";
import { bestLines, comment, MARKS, scoreGraph, summary } from "./findings.js";

/** @typedef {{line: Line, names: Record<Side, string>, bottom: Side, chooser: HTMLElement | null}} Subject */

/** A position that the player only steps through is not searched. */
const DWELL_MS = 120;

export class ReviewScreen {
  #subject;
  /** @type {Stage} */
  #stage;
  #signal;
  /** The game, or its first `#shared` moves and then the moves that were tried. */
  #line;
  #shared;
  #ply = 0;
  /** @type {Review | null} */
  #review = null;
  /** The legal moves of the position on the board, once they are known. @type {Move[]} */
  #legal = [];
  #looking = new AbortController();
  #lines = h("div", { class: "lines" });
  #graph = h("div", { class: "graph" });
  #nextMistake = actionButton("next", t.nextMistake, () => this.#goToMistake());
  #back = actionButton("undo", t.backToGame, () => this.#goInGame(Math.min(this.#ply, this.#shared)));

  /** @param {Subject} subject @param {AbortSignal} signal */
  constructor(subject, signal) {
    this.#subject = subject;
    this.#signal = signal;
    this.#line = subject.line;
    this.#shared = subject.line.moves.length;
    this.#stage = new Stage(subject.bottom, { play: this.#try.bind(this), go: this.#go.bind(this) }, signal);
    fill(this.#stage.extra, subject.chooser, this.#lines, this.#graph);
    fill(
      this.#stage.actions,
      this.#nextMistake,
      this.#back,
      actionButton("plus", t.playOn, () => this.#playOn()),
    );
    this.element = this.#stage.element;
    this.element.classList.add("review");
    signal.addEventListener("abort", () => this.#looking.abort());
    this.#go(0);
    if (this.#shared > 0) void this.#reviewGame();
  }

  async #reviewGame() {
    const steps = this.#shared + 1;
    const progress = h("progress", { max: steps, value: 0 });
    fill(this.#graph, h("label", { class: "note" }, t.reviewing, progress));
    try {
      this.#review = await api.review(
        this.#subject.line,
        (left) => progress.setAttribute("value", `${steps - left}`),
        this.#signal,
      );
      announce(t.reviewed);
      this.#drawPanel();
    } catch (error) {
      fill(this.#graph, h("p", { class: "notice" }, api.explain(error)));
    }
  }

  /** @param {number} ply */
  #go(ply) {
    const forward = ply === this.#ply + 1 ? this.#line.moves[this.#ply] : undefined;
    if (forward) return this.#try(forward, forward.routes[0], false);
    this.#ply = ply;
    this.#stage.drawBoard(this.#line, ply);
    return this.#look();
  }

  /** @param {number} ply */
  #goInGame(ply) {
    this.#line = this.#subject.line;
    this.#shared = this.#line.moves.length;
    this.#ply = ply;
    return this.#go(ply);
  }

  /** @param {Move} move @param {Route} route @param {boolean} dropped */
  #try(move, route, dropped) {
    const ply = this.#ply++;
    const game = this.#subject.line;
    this.#stage.drawBoard(this.#line, ply);
    if (this.#line.moves[ply]?.hub !== move.hub) {
      const rejoins = ply === this.#shared && game.moves[ply]?.hub === move.hub;
      this.#line = rejoins ? game : { ...game, moves: [...this.#line.moves.slice(0, ply), move] };
      this.#shared = rejoins ? game.moves.length : Math.min(this.#shared, ply);
    }
    announce(spoken(turnAt(game, ply), move));
    return this.#look(this.#stage.board.play(move, route, dropped));
  }

  /** Asks for the legal moves and the best lines of the position on the board. @param {Promise<void>} [moving] */
  async #look(moving) {
    this.#looking.abort();
    this.#looking = new AbortController();
    const { signal } = this.#looking;
    const line = { ...this.#line, moves: this.#line.moves.slice(0, this.#ply) };
    const side = turnAt(line, this.#ply);
    this.#offer([]);
    this.#stage.notify("");
    this.#drawPanel();
    this.element.ariaBusy = "true";
    fill(this.#lines);
    try {
      const [{ legal, verdict }] = await Promise.all([api.position(line, signal), moving]);
      signal.throwIfAborted();
      this.#offer(legal);
      if (verdict !== "ongoing") {
        fill(this.#lines, h("h2", {}, legal.length === 0 ? t.hasWon(t.sides[opponent(side)]) : t.outcomes.draw));
      } else {
        await new Promise((resolve) => setTimeout(resolve, DWELL_MS));
        this.#drawLines((await api.lines(line, signal)).lines, side);
      }
    } catch (error) {
      if (!signal.aborted) this.#stage.notify(api.explain(error));
    }
    if (!signal.aborted) this.element.ariaBusy = "false";
  }

  /** @param {Move[]} legal */
  #offer(legal) {
    this.#legal = legal;
    this.#stage.picker.offer(legal, turnAt(this.#line, this.#ply));
  }

  /** @param {ScoredLine[]} lines @param {Side} side */
  #drawLines(lines, side) {
    fill(this.#lines, ...bestLines(lines, side, (hub) => this.#tryNamed(hub)));
    this.#stage.board.drawArrows(lines.flatMap(({ moves }) => this.#legal.filter(({ hub }) => hub === moves[0].hub)));
  }

  /** @param {string} hub */
  #tryNamed(hub) {
    const move = this.#legal.find((move) => move.hub === hub);
    if (move) void this.#try(move, move.routes[0], false);
  }

  #drawPanel() {
    const review = this.#review;
    const ply = this.#ply;
    const { names } = this.#subject;
    /** @param {Side} side */
    const player = (side) => [h("bdi", {}, names[side]), review && summary(review[side])];
    /** @param {number} index */
    const remark = (index) => {
      const judgement = review?.moves[index]?.judgement;
      if (index >= this.#shared) return { mark: "", kind: "tried" };
      return judgement ? { mark: MARKS[judgement], kind: judgement } : undefined;
    };
    const last = ply <= this.#shared ? review?.moves[ply - 1] : undefined;
    const showBest = async (/** @type {string} */ hub) => {
      await this.#goInGame(ply - 1);
      if (this.#ply === ply - 1) this.#tryNamed(hub);
    };
    fill(this.#stage.status, last?.judgement && comment(last, last.judgement, showBest));
    if (review)
      fill(
        this.#graph,
        scoreGraph(review, Math.min(ply, this.#shared), (to) => this.#goInGame(to)),
      );
    this.#nextMistake.disabled = !review?.moves.some((move) => move.judgement);
    this.#back.disabled = this.#line === this.#subject.line;
    this.#stage.drawPanel(this.#line, ply, { white: player("white"), black: player("black") }, remark);
  }

  #goToMistake() {
    const plies = this.#review?.moves.flatMap((move, index) => (move.judgement ? [index + 1] : [])) ?? [];
    void this.#goInGame(plies.find((ply) => ply > Math.min(this.#ply, this.#shared)) ?? plies[0] ?? 0);
    for (const part of this.#stage.status.querySelectorAll("h2, p")) announce(part.textContent);
  }

  async #playOn() {
    try {
      const { fen } = await api.position({ ...this.#line, moves: this.#line.moves.slice(0, this.#ply) }, this.#signal);
      await api.newGame({ level: "medium", side: turnAt(this.#line, this.#ply), fen });
      location.assign("#/play");
    } catch (error) {
      this.#stage.notify(api.explain(error));
    }
  }
}
