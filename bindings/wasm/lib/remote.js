import { startThread } from "./host.js";
import { compile } from "./module.js";

/**
 * @typedef {object} Call
 * @property {(result: any) => void} resolve
 * @property {(error: unknown) => void} reject
 * @property {(text: string) => void} [onOutput]
 */

/** Remote procedure calls to the worker of thread.js, which runs them one after the other. */
export class Remote {
  /** @type {Call[]} */
  #calls = [];
  /** @type {Error | undefined} */
  #failure;
  #thread = startThread((error) => this.close(error));
  #started = compile().then(
    (module) => this.#thread.send(module),
    (error) => this.close(error),
  );

  constructor() {
    this.#thread.listen((message) => this.#receive(message));
    this.#thread.keepAlive(false);
  }

  /**
   * @param {string} name
   * @param {object} request
   * @param {(text: string) => void} [onOutput] gets the call's progress reports or Hub lines
   * @returns {Promise<any>}
   */
  call(name, request, onOutput) {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      this.#calls.push({ resolve, reject, onOutput });
      this.#thread.keepAlive(true);
      this.#started.then(() => this.#thread.send({ name, request }));
    });
  }

  /** @param {Error} failure the error of all pending and later calls */
  close(failure) {
    this.#failure ??= failure;
    this.#thread.close();
    for (const call of this.#calls.splice(0)) call.reject(failure);
  }

  /** @param {{ output?: string, result?: unknown, error?: string }} message */
  #receive({ output, result, error }) {
    if (output !== undefined) return this.#calls[0] && deliver(this.#calls[0], output);
    const call = this.#calls.shift();
    this.#thread.keepAlive(this.#calls.length > 0);
    if (error === undefined) call?.resolve(result);
    else call?.reject(new Error(error));
  }
}

/**
 * Passes output to the call's listener. A listener that throws rejects the call, and is not called again.
 * @param {Call} call
 * @param {string} text
 */
function deliver(call, text) {
  try {
    call.onOutput?.(text);
  } catch (error) {
    call.onOutput = undefined;
    call.reject(error);
  }
}
