// The daily game: the player's attempt, or the form that starts one.

/** @import {Me, Visit} from "../types.js" */
import * as api from "../api.js";
import { Board } from "../board/board.js";
import { fill, h } from "../dom.js";
import { longDate, t } from "../language.js";
import { INITIAL_BOARD } from "../line.js";
import { GameScreen } from "./game.js";

/** @param {Visit} visit */
export async function dailyScreen({ argument, signal }) {
  const me = await api.me();
  const { daily, today } = me;
  const isCurrent = daily && (daily.day === today || (!daily.ending && daily.daily?.ranked));
  if (isCurrent && !(daily.ending && argument === "again")) return new GameScreen(daily, signal).element;
  const board = new Board("white");
  board.draw(INITIAL_BOARD);
  board.element.inert = true;
  const screen = h("div", { class: "stage waiting" });
  const form = startForm(me, async (nickname) => {
    const game = await api.newDaily(nickname);
    if (signal.aborted) return;
    history.replaceState(null, "", "#/daily");
    screen.replaceWith(new GameScreen(game, signal).element);
  });
  return fill(screen, board.element, form);
}

/** @param {Me} me @param {(nickname: string) => Promise<void>} start */
function startForm({ daily, today }, start) {
  const nickname = h("input", {
    required: true,
    maxlength: 32,
    autocomplete: "nickname",
    value: daily?.daily?.nickname,
  });
  const notice = h("p", { class: "notice", role: "alert" });
  const submit = h("button", { class: "primary" }, t.start);
  const form = h(
    "form",
    { class: "panel form" },
    h("p", { class: "banner" }, longDate(today)),
    h("h1", {}, t.dailyGame),
    h("p", {}, t.dailyIntro),
    h("p", { class: "note" }, daily?.day === today ? t.dailyPlayed : t.dailyTerms),
    h("label", {}, t.nickname, nickname),
    notice,
    submit,
  );
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    submit.disabled = true;
    await start(nickname.value).catch((error) => fill(notice, api.explain(error)));
    submit.disabled = false;
  });
  return form;
}
