import { open } from "./host.js";

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** Fetches and compiles the WebAssembly module once. Workers get it in a message. */
export function compile() {
  compiled ??= open(new URL("./built/damier_bg.wasm", import.meta.url))
    .then((response) => response.arrayBuffer())
    .then((bytes) => WebAssembly.compile(bytes));
  return compiled;
}
