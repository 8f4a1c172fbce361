import { startThread } from "./host.js";
import { compile } from "./module.js";

/**
 * @typedef {object} Call
 * @property {(result: any) => void} resolve
 * @property {(error: unknown) => void} reject
 * @property {(text: string) => void} [hear]
 */

/** The caller's end of thread.js, which carries out calls one after the other. */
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
   * @param {(text: string) => void} [hear] gets what the call tells on its way
   * @returns {Promise<any>}
   */
  call(name, request, hear) {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      this.#calls.push({ resolve, reject, hear });
      this.#thread.keepAlive(true);
      this.#started.then(() => this.#thread.send({ name, request }));
    });
  }

  /** @param {Error} failure is what all calls fail with from now on */
  close(failure) {
    this.#failure ??= failure;
    this.#thread.close();
    for (const call of this.#calls.splice(0)) call.reject(failure);
  }

  /** @param {{ told?: string, result?: unknown, error?: string }} message */
  #receive({ told, result, error }) {
    if (told !== undefined) return this.#calls[0] && tell(this.#calls[0], told);
    const call = this.#calls.shift();
    this.#thread.keepAlive(this.#calls.length > 0);
    if (error === undefined) call?.resolve(result);
    else call?.reject(new Error(error));
  }
}

/**
 * A listener that throws fails its call, and hears no more.
 * @param {Call} call
 * @param {string} text
 */
function tell(call, text) {
  try {
    call.hear?.(text);
  } catch (error) {
    call.hear = undefined;
    call.reject(error);
  }
}
