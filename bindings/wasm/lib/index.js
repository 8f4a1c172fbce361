import start from "./built/damier.js";
import { compile } from "./module.js";

export { Engine } from "./engine.js";
export { Game, parsePdn, perft } from "./game.js";

/** @typedef {import("./engine.js").Line} Line */
/** @typedef {import("./engine.js").Report} Report */
/** @typedef {import("./engine.js").SearchOptions} SearchOptions */
/** @typedef {import("./game.js").GameOptions} GameOptions */
/** @typedef {import("./game.js").Move} Move */
/** @typedef {import("./game.js").Side} Side */

await start({ module_or_path: await compile() });
