// Plays and analyses with nothing but static files. With a bundler, the import is from "damier".

import { Engine, Game } from "../lib/index.js";

/** @import { Move, Report } from "../lib/index.js" */

const PIECES = { w: "white man", W: "white king", b: "black man", B: "black king" };

const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

const engine = new Engine();
let game = new Game();
let thinking = new AbortController();
/** @type {number | undefined} */
let selected;

const squares = Array.from({ length: 50 }, (_, index) => {
  const row = Math.floor(index / 5);
  const button = document.createElement("button");
  button.id = `square-${index + 1}`;
  button.style.gridArea = `${row + 1} / ${2 * (index % 5) + 2 - (row % 2)}`;
  button.onclick = () => choose(index + 1);
  return button;
});
byId("board").append(...squares);

const isEnginesTurn = () => game.turn === byId("role").value;
const ownMoves = () => (game.isOver || isEnginesTurn() ? [] : game.legalMoves());

/** @param {number} square */
function choose(square) {
  const matching = ownMoves().filter((move) => move.origin === selected && move.target === square);
  if (matching[0] && matching.length === 1) return play(matching[0]);
  // Two captures can have the same origin and target, and then the player picks one.
  const offer = (/** @type {Move} */ move) =>
    Object.assign(document.createElement("button"), { textContent: move.pdn, onclick: () => play(move) });
  byId("choices").replaceChildren(...matching.map(offer));
  selected = ownMoves().some((move) => move.origin === square) ? square : undefined;
  drawBoard();
}

/** @param {Move} move */
function play(move) {
  game.play(move);
  refresh();
}

function drawBoard() {
  const last = game.moves.at(-1);
  const offered = ownMoves().flatMap((move) => (move.origin === selected ? [move.origin, move.target] : []));
  squares.forEach((button, index) => {
    const square = index + 1;
    const piece = game.pieceAt(square);
    if (piece) button.dataset.piece = piece;
    else delete button.dataset.piece;
    button.ariaLabel = `${square}, ${piece ? PIECES[piece] : "empty"}`;
    button.classList.toggle("last", square === last?.origin || square === last?.target);
    button.classList.toggle("offered", offered.includes(square));
  });
  byId("board").classList.toggle("turned", byId("role").value === "white");
}

/** @param {Report} report */
function showLines({ lines, depth }) {
  const items = lines.map(({ score, moves }) => {
    const textContent = `${score.toFixed(2)} (depth ${depth}) ${moves.map((move) => move.pdn).join(" ")}`;
    return Object.assign(document.createElement("li"), { textContent });
  });
  byId("lines").replaceChildren(...items);
}

function describe() {
  if (game.isOver) return game.winner ? `${game.winner === "white" ? "White" : "Black"} wins.` : "It is a draw.";
  return isEnginesTurn() ? "Thinking…" : `${game.turn === "white" ? "White" : "Black"} to move.`;
}

/** @param {unknown} error */
function showError(error) {
  byId("status").textContent = /** @type {Error} */ (error).message;
}

/** Draws the current position, and starts the engine on it. */
function refresh() {
  thinking.abort();
  thinking = new AbortController();
  const { signal } = thinking;
  selected = undefined;
  drawBoard();
  byId("status").textContent = describe();
  byId("moves").textContent = game.moves.map((move) => move.pdn).join(" ");
  for (const id of ["choices", "lines"]) byId(id).replaceChildren();
  if (game.isOver) return;
  if (isEnginesTurn()) {
    const reply = engine.search(game, { time: 1, skill: byId("skill").valueAsNumber, signal });
    reply.then(({ best }) => best && !signal.aborted && play(best), showError);
  } else if (byId("role").value === "analyse") {
    engine
      .search(game, { lines: 3, signal, progress: (report) => signal.aborted || showLines(report) })
      .catch(showError);
  }
}

function newGame() {
  try {
    game = new Game(byId("fen").value.trim() || null, { variant: byId("variant").value });
    refresh();
    engine.newGame().catch(showError);
  } catch (error) {
    showError(error);
  }
}

byId("setup").onsubmit = (event) => {
  event.preventDefault();
  newGame();
};
byId("variant").onchange = newGame;
byId("role").onchange = refresh;
byId("undo").onclick = () => {
  game.undo();
  if (isEnginesTurn()) game.undo();
  refresh();
};
newGame();
