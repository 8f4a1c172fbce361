// A game against the computer, daily or not.

/** @import {Game, Level, Move, Route, Side} from "../types.js" */
import * as api from "../api.js";
import { prefersStillness } from "../board/board.js";
import { captureSize } from "../board/picker.js";
import { announce, confirmed, fill, h, icon } from "../dom.js";
import { t } from "../language.js";
import { opponent, spoken, turnAt } from "../line.js";
import { actionButton, Stage } from "../stage.js";
import { dailyBanner, endingWords, resultCard, settingsForm } from "./cards.js";

/** A reply that came at once would be hard to follow. */
const REPLY_PAUSE_MS = 250;

export class GameScreen {
  #game;
  #stage;
  #signal;
  #ply = 0;
  #busy = false;
  #buttons = {
    takeBack: actionButton("undo", t.takeBack, () => this.#request(() => api.takeBack(this.#game))),
    hint: actionButton("hint", t.hint, () => this.#hint()),
    resign: actionButton("flag", t.resign, () => this.#resign()),
    again: actionButton("plus", t.newGame, () => this.#startAgain()),
  };
  #save = h("a", { class: "button plain", download: true }, icon("save"), t.savePdn);

  /** @param {Game} game @param {AbortSignal} signal */
  constructor(game, signal) {
    this.#game = game;
    this.#signal = signal;
    this.#stage = new Stage(game.side, { play: this.#play.bind(this), go: this.#go.bind(this) }, signal);
    const { takeBack, hint, resign, again } = this.#buttons;
    fill(this.#stage.actions, ...(game.daily ? [resign] : [takeBack, hint, resign, again]), this.#save);
    this.element = this.#stage.element;
    this.#go(game.moves.length);
  }

  /** @param {number} ply */
  #go(ply) {
    this.#ply = this.#busy ? this.#game.moves.length : ply;
    this.#stage.drawBoard(this.#game, this.#ply);
    this.#stage.notify("");
    this.#draw();
  }

  #draw() {
    const game = this.#game;
    const canMove = !this.#busy && !game.ending && this.#ply === game.moves.length;
    const own = [h("bdi", {}, game.daily?.nickname ?? t.you)];
    const computer = ["Damier", h("small", {}, t.levels[game.level])];
    const names = game.side === "white" ? { white: own, black: computer } : { white: computer, black: own };
    fill(this.#stage.status, game.daily && dailyBanner(game), ...this.#statusLines());
    this.#drawSettings();
    this.#stage.drawPanel(game, this.#ply, names);
    this.#stage.picker.offer(canMove ? game.legal : [], game.side);
    this.#buttons.takeBack.disabled = !game.can_take_back;
    this.#buttons.hint.disabled = this.#buttons.resign.disabled = game.ending !== null;
    this.#save.href = api.pdnAddress(game);
    this.element.ariaBusy = String(this.#busy);
    this.element.classList.toggle("over", game.ending !== null);
  }

  /** The level and the side can be changed until the player's first move. */
  #drawSettings() {
    const { daily, ending, can_take_back, level, side } = this.#game;
    const { extra } = this.#stage;
    const focused = extra.contains(document.activeElement) && document.activeElement?.getAttribute("name");
    const isOpen = !daily && !ending && !can_take_back;
    fill(extra, isOpen && settingsForm({ level, side }, (settings) => this.#start(settings, this.#game.fen)));
    const chosen = extra.querySelector(`[name="${focused}"]:checked`);
    if (chosen instanceof HTMLElement) chosen.focus();
  }

  #statusLines() {
    const game = this.#game;
    const passed = game.moves.slice(Math.max(0, this.#ply - 2), this.#ply).some((move) => move.passes_far_row);
    const notes = passed ? [h("p", { class: "note" }, t.passedFarRow)] : [];
    if (game.ending) return [resultCard(game, game.ending, () => this.#startAgain()), ...notes];
    if (this.#busy) return [h("h2", { class: "thinking" }, t.thinking), ...notes];
    if (this.#ply < game.moves.length) return [h("h2", {}, t.lookingBack), ...notes];
    const size = captureSize(game.legal);
    const counts = game.counts.map(({ rule, plies, limit }) =>
      h("p", { class: "count" }, t.count(t.countedRules[rule], Math.floor(plies / 2), limit / 2)),
    );
    return [h("h2", {}, size > 0 ? t.mustCapture(size) : t.yourTurn), ...notes, ...counts];
  }

  /** Shows the move at once, while the server answers it. @param {Move} move @param {Route} route @param {boolean} dropped */
  #play(move, route, dropped) {
    return this.#request(async () => {
      const answer = api.play(this.#game, move);
      answer.catch(() => {});
      await this.#show(move, route, dropped);
      if (!prefersStillness()) await new Promise((resolve) => setTimeout(resolve, REPLY_PAUSE_MS));
      const game = await answer;
      for (const reply of game.moves.slice(this.#game.moves.length)) await this.#show(reply, reply.routes[0], false);
      return game;
    });
  }

  /** @param {Move} move @param {Route} route @param {boolean} dropped */
  async #show(move, route, dropped) {
    if (this.#signal.aborted) return;
    announce(spoken(turnAt(this.#game, this.#ply), move));
    if (move.passes_far_row) announce(t.passedFarRow);
    this.#game = { ...this.#game, moves: [...this.#game.moves, move], can_take_back: !this.#game.daily };
    this.#ply = this.#game.moves.length;
    this.#draw();
    await this.#stage.board.play(move, route, dropped);
  }

  /**
   * Makes one request at a time, and shows the game that it yields. After a failure the server's game counts.
   * @param {() => Promise<Game>} request
   * @returns {Promise<boolean>} whether it succeeded
   */
  async #request(request) {
    if (this.#busy) return false;
    const before = this.#game;
    let failure = "";
    this.#busy = true;
    this.#go(before.moves.length);
    try {
      this.#game = await request();
    } catch (error) {
      failure = api.explain(error);
      this.#game = await api.game(before.id).catch(() => before);
    }
    this.#busy = false;
    if (this.#signal.aborted) return false;
    if (this.#game.side !== before.side) this.#stage.board.turn(this.#game.side);
    this.#go(this.#game.moves.length);
    this.#stage.notify(failure);
    const { ending, legal } = this.#game;
    if (ending) announce(endingWords(ending).join(" "));
    else if (captureSize(legal) > 0) announce(t.mustCapture(captureSize(legal)));
    return !failure;
  }

  async #hint() {
    /** @type {Move[]} */
    const hints = [];
    await this.#request(async () => {
      hints.push(await api.hint(this.#game));
      return this.#game;
    });
    for (const hint of hints) {
      this.#stage.board.drawArrows([hint]);
      this.#stage.notify(t.tryMove(hint.pdn));
    }
  }

  async #resign() {
    if (await confirmed(t.askResign, t.resign, t.cancel)) await this.#request(() => api.resign(this.#game));
  }

  async #startAgain() {
    const { ending, can_take_back, level, side } = this.#game;
    if (ending || !can_take_back || (await confirmed(t.askNewGame, t.newGame, t.cancel)))
      await this.#start({ level, side });
  }

  /** @param {{level: Level, side: Side}} settings @param {string} [fen] */
  async #start(settings, fen) {
    if (!(await this.#request(() => api.newGame({ ...settings, fen })))) return;
    for (const move of this.#game.moves) announce(spoken(opponent(settings.side), move));
  }
}

/** The player's latest game, or a first one. @param {import("../types.js").Visit} visit */
export async function playScreen({ signal }) {
  const game = (await api.me()).game ?? (await api.newGame({ level: "easy", side: "white" }));
  return new GameScreen(game, signal).element;
}
