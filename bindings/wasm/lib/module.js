import { open } from "./host.js";

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** The compiled module, which threads share, so that it is fetched once. */
export function compile() {
  compiled ??= open(new URL("./built/damier_bg.wasm", import.meta.url))
    .then((response) => response.arrayBuffer())
    .then((bytes) => WebAssembly.compile(bytes));
  return compiled;
}
