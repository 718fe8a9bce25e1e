// The page's side of the worker that runs Python. It is loaded first, so that Python starts early.

import { PAGE, SITE } from "./dom.js";

/** @typedef {{kind: "stream" | "html" | "error" | "note" | "file", text: string}} Output */

/**
 * @typedef {object} Request
 * @property {{action: string, argument: string}} message
 * @property {(output: Output) => void} onOutput
 * @property {(result: any) => void} resolve
 * @property {(error: Error) => void} reject
 */

const FAILED =
  "Python could not start, or ran out of memory. Check your connection, and try again.";

/** It dispatches "ready" when Python has started, and "files" after each request. */
class Python extends EventTarget {
  isReady = false;
  areFilesSaved = true;
  /** @type {Request[]} The first is running. */
  #requests = [];
  /** @type {Worker | undefined} */
  #worker;
  #module;

  /** @param {"shell" | "practice"} module The module of tools/site/browser to call. */
  constructor(module) {
    super();
    this.#module = module;
    this.#start();
  }

  /**
   * Calls one of the module's functions, after any calls that are waiting.
   * @param {string} action @param {string} argument @param {Request["onOutput"]} onOutput
   * @returns {Promise<any>}
   */
  call(action, argument = "", onOutput = () => {}) {
    return new Promise((resolve, reject) => {
      this.#requests.push({ message: { action, argument }, onOutput, resolve, reject });
      if (!this.#worker) this.#start();
      if (this.#requests.length === 1) this.#sendNext();
    });
  }

  /** Ends every call. Only a new worker can end any loop, on a host with no special headers. */
  stop() {
    this.#end("Stopped. Your text is kept.");
    this.#start();
  }

  #start() {
    const address = new URL(`_static/${COURSE.worker}`, SITE);
    this.#worker = new Worker(address, { type: "module", name: this.#module });
    this.#worker.onerror = () => this.#end(FAILED);
    this.#worker.onmessage = ({ data }) => {
      if (data.isReady) {
        this.isReady = true;
        this.dispatchEvent(new Event("ready"));
      } else if (data.output) {
        this.#requests[0].onOutput(data.output);
      } else if (data.error) {
        this.#end(`${FAILED}\n${data.error}`);
      } else {
        this.areFilesSaved = data.isSaved;
        this.#requests.shift()?.resolve(data.result);
        this.dispatchEvent(new Event("files"));
        this.#sendNext();
      }
    };
  }

  #sendNext() {
    if (this.#requests.length) this.#worker?.postMessage(this.#requests[0].message);
  }

  /** @param {string} reason */
  #end(reason) {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    this.isReady = false;
    for (const request of this.#requests.splice(0)) request.reject(new Error(reason));
  }
}

export const python = new Python(PAGE === "practice" ? "practice" : "shell");
