// What the game and the review share: a board between two players, a move list, and buttons to step through it.

/** @import {Line, Move, Route, Side} from "./types.js" */
/** @import {Child} from "./dom.js" */
import { Board } from "./board/board.js";
import { Picker } from "./board/picker.js";
import { announce, button, fill, h, icon, iconButton } from "./dom.js";
import { t } from "./language.js";
import { boardAt, moveNumber, opponent, takenBy, turnAt } from "./line.js";
import { soundIsOn, toggleSound } from "./sound.js";

/**
 * @typedef {object} Director
 * @property {(move: Move, route: Route, dropped: boolean) => unknown} play
 * @property {(ply: number) => unknown} go
 */

export class Stage {
  board;
  picker;
  /** Below the board on a phone, and at the top of the panel beside it on a wide screen. */
  status = h("div", { class: "status" });
  notice = h("p", { class: "notice", role: "status" });
  actions = h("div", { class: "actions" });
  extra = h("div", { class: "extra" });
  element = h("div", { class: "stage" });
  #top = h("div", { class: "player top" });
  #bottom = h("div", { class: "player bottom" });
  #list = h("ol", { class: "moves", "aria-label": t.moves });
  #director;
  #ply = 0;
  #plies = 0;

  /** @param {Side} bottom @param {Director} director @param {AbortSignal} signal */
  constructor(bottom, director, signal) {
    this.#director = director;
    this.board = new Board(bottom);
    this.picker = new Picker(this.board, director.play, (notice) => this.notify(notice));
    const parts = [this.status, this.notice, this.extra, this.#list, this.#steps(), this.actions];
    fill(this.element, this.#top, this.board.element, this.#bottom, h("section", { class: "panel" }, ...parts));
    addEventListener("keydown", (key) => this.#stepByKey(key), { signal });
  }

  /** @param {string} notice */
  notify(notice) {
    fill(this.notice, notice);
  }

  /**
   * Draws all but the board, as it stands after `ply` moves.
   * @param {Line} line
   * @param {number} ply
   * @param {Record<Side, Child[]>} names
   * @param {(index: number) => {mark: string, kind: string} | undefined} [remark] what to write after a move
   */
  drawPanel(line, ply, names, remark) {
    this.#ply = ply;
    this.#plies = line.moves.length;
    drawPlayer(this.#bottom, line, ply, this.board.bottom, names);
    drawPlayer(this.#top, line, ply, opponent(this.board.bottom), names);
    const hadFocus = this.#list.contains(document.activeElement);
    const rows = new Map(line.moves.map((_, index) => [moveNumber(line, index), h("li")]));
    line.moves.forEach((move, index) => {
      const { mark = "", kind = "" } = remark?.(index) ?? {};
      const isCurrent = index + 1 === ply;
      const state = {
        class: `${turnAt(line, index)} ${kind}`,
        "aria-current": isCurrent && "true",
        tabindex: isCurrent ? 0 : -1,
      };
      rows.get(moveNumber(line, index))?.append(button(state, () => this.#go(index + 1), move.pdn + mark));
    });
    const current = fill(this.#list, ...rows.values()).querySelector("[aria-current]");
    const place = current instanceof HTMLElement ? current : null;
    this.#list.scrollTop = place ? place.offsetTop - this.#list.clientHeight / 2 : 0;
    if (hadFocus) place?.focus({ preventScroll: true });
  }

  /** @param {Line} line @param {number} ply */
  drawBoard(line, ply) {
    this.board.draw(boardAt(line, ply), line.moves[ply - 1]);
  }

  #steps() {
    const soundIcon = () => (soundIsOn() ? "sound" : "muted");
    const sound = iconButton(soundIcon(), t.sound, () => {
      toggleSound();
      fill(sound, icon(soundIcon())).ariaPressed = String(soundIsOn());
    });
    sound.ariaPressed = String(soundIsOn());
    const flip = () => {
      this.board.turn(opponent(this.board.bottom));
      this.#director.go(this.#ply);
      announce(t.atBottom(t.sides[this.board.bottom]));
    };
    return h(
      "div",
      { class: "steps" },
      iconButton("flip", t.flip, flip),
      iconButton("first", t.first, () => this.#go(0)),
      iconButton("previous", t.previous, () => this.#go(this.#ply - 1)),
      iconButton("next", t.next, () => this.#go(this.#ply + 1)),
      iconButton("last", t.last, () => this.#go(this.#plies)),
      sound,
    );
  }

  /** @param {number} ply */
  #go(ply) {
    if (ply >= 0 && ply <= this.#plies && ply !== this.#ply) this.#director.go(ply);
  }

  /** @param {KeyboardEvent} key */
  #stepByKey(key) {
    const isTaken = key.target instanceof Element && key.target.closest("input, textarea, select, dialog");
    if (key.defaultPrevented || key.altKey || key.metaKey || isTaken) return;
    if (key.key === "ArrowLeft") this.#go(this.#ply - 1);
    if (key.key === "ArrowRight") this.#go(this.#ply + 1);
  }
}

/** @param {HTMLElement} bar @param {Line} line @param {number} ply @param {Side} side @param {Record<Side, Child[]>} names */
function drawPlayer(bar, line, ply, side, names) {
  const taken = takenBy(line, ply, side);
  const victims = Array.from({ length: taken }, () => h("i", { class: `token ${opponent(side)}` }));
  bar.classList.toggle("to-move", turnAt(line, ply) === side);
  fill(
    bar,
    h("i", { class: `token ${side}`, role: "img", "aria-label": t.sides[side] }),
    h("span", { class: "name" }, ...names[side]),
    taken > 0 &&
      h("span", { class: "taken", role: "img", "aria-label": t.taken(taken) }, ...victims, h("b", {}, `${taken}`)),
  );
}

/** A button of the panel's bottom row. @param {string} name @param {string} label @param {() => unknown} action */
export function actionButton(name, label, action) {
  return button({ class: "plain" }, action, icon(name), label);
}
