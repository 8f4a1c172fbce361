// This is not in game.js, whose public types would then refer to the generated module's, which are not in types/.

import * as wasm from "./built/damier.js";

/** @param {import("./game.js").GameState} state */
export function replay({ fen, variant, drawRules, longDiagonal, moves }) {
  const game = new wasm.Game(fen, variant, drawRules, longDiagonal);
  for (const move of moves) game.play(move);
  return game;
}
