import { connectionLost, PincerError } from "../errors.js";

/** Milliseconds to wait for a reply. */
const PATIENCE = 10_000;

/** @typedef {{type: "reply"} & import("../../messages.js").Reply} Reply */

/** The requests that await a reply. */
export class Requests {
  #lastId = 0;
  /** @type {Map<number, (error: PincerError | null, data?: unknown) => void>} */
  #waiting = new Map();

  /**
   * @param {(id: number) => boolean} send
   * @returns {Promise<unknown>}
   */
  open(send) {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      if (!send(id)) throw connectionLost();
      /** @type {(error: PincerError | null, data?: unknown) => void} */
      const finish = (error, data) => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        if (error) reject(error);
        else resolve(data);
      };
      const giveUp = () => finish(new PincerError("no_reply", "The server did not reply."));
      const timer = setTimeout(giveUp, PATIENCE);
      this.#waiting.set(id, finish);
    });
  }

  /** @param {Reply} reply */
  settle({ id, data, error }) {
    const failure = typeof error === "string" ? new PincerError("request_failed", error) : null;
    this.#waiting.get(id)?.(failure, data);
  }

  /** @param {PincerError} error */
  fail(error) {
    for (const finish of this.#waiting.values()) finish(error);
  }
}
