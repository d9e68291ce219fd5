// What crosses a page's websockets. WebDriver BiDi does not report that, so there the page logs it.

import { EventEmitter } from "node:events";

/** Runs in the page, before its own scripts. */
export function logFrames() {
  let count = 0;
  window.WebSocket = class extends WebSocket {
    #id = count++;

    constructor(...how) {
      super(...how);
      this.#log("open", []);
      this.addEventListener("message", ({ data }) => this.#log("framereceived", data));
    }

    send(data) {
      this.#log("framesent", data);
      super.send(data);
    }

    #log(type, data) {
      console.debug(`socket ${this.#id} ${type} ${new Uint8Array(data).toBase64()}`);
    }
  };
}

/** Calls `listener` for each socket that {@link logFrames} tells of, as Playwright's event would. */
export function onLoggedSocket(page, listener) {
  const sockets = new Map();
  page.on("console", (message) => {
    const [word, id, type, data = ""] = message.text().split(" ");
    if (word !== "socket") return;
    if (type === "open") listener(sockets.set(id, new EventEmitter()).get(id));
    else sockets.get(id).emit(type, { payload: Buffer.from(data, "base64") });
  });
}
