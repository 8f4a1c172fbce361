// All that differs between Node and a browser. Node's modules are not imported, or bundlers would look for them.

const threads = globalThis.process?.getBuiltinModule?.("node:worker_threads");

/**
 * @typedef {object} Port
 * @property {(message: unknown) => void} send
 * @property {(listener: (message: any) => void) => void} listen
 * @property {() => void} close
 */

/**
 * A worker's port to the thread that started it.
 * @returns {Port}
 */
export function parent() {
  const port = threads?.parentPort;
  if (port) {
    return {
      send: (message) => port.postMessage(message),
      listen: (to) => port.on("message", to),
      close: process.exit,
    };
  }
  return {
    send: (message) => postMessage(message),
    listen: (to) => addEventListener("message", (event) => to(event.data)),
    close: () => close(),
  };
}

/**
 * Starts thread.js. While `keepAlive` is off, the worker does not keep Node from exiting.
 * @param {(error: Error) => void} onFailure
 * @returns {Port & { keepAlive: (on: boolean) => void }}
 */
export function startThread(onFailure) {
  if (threads) {
    // A worker inherits Node's flags by default, and fails on some, such as --input-type.
    const worker = new threads.Worker(new URL("./thread.js", import.meta.url), { execArgv: [] });
    worker.on("error", onFailure);
    return {
      send: (message) => worker.postMessage(message),
      listen: (to) => worker.on("message", to),
      close: () => worker.terminate(),
      keepAlive: (on) => (on ? worker.ref() : worker.unref()),
    };
  }
  const worker = new Worker(new URL("./thread.js", import.meta.url), { type: "module" });
  worker.addEventListener("error", (event) =>
    onFailure(new Error(event.message ?? "cannot start the engine's worker")),
  );
  return {
    send: (message) => worker.postMessage(message),
    listen: (to) => worker.addEventListener("message", (event) => to(event.data)),
    close: () => worker.terminate(),
    keepAlive() {},
  };
}

/**
 * Reads or fetches one of the package's files.
 * @param {URL} url
 */
export async function open(url) {
  if (threads && url.protocol === "file:") {
    return new Response(new Uint8Array(await process.getBuiltinModule("node:fs/promises").readFile(url)));
  }
  const response = await fetch(url).catch((cause) => {
    throw new Error(`cannot fetch ${url}: ${cause.message}`);
  });
  if (!response.ok) throw new Error(`cannot fetch ${url}: status ${response.status}`);
  // A single-page app's server answers an unknown path with its page.
  if (response.headers.get("content-type")?.startsWith("text/html")) {
    throw new Error(`cannot fetch ${url}: the server sent a web page, so the bundler has probably left this file out`);
  }
  return response;
}
