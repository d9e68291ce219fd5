// A server that a test plays by hand, and the clock that it runs on.

import assert from "node:assert/strict";
import { setMaxListeners } from "node:events";
import { join } from "../../src/sdk/index.js";
import { snapshot, welcome, whole } from "./fixtures.js";

export const ADDRESS = "ws://127.0.0.1/ws";

export class FakeServer {
  /** Every connection so far. */
  sockets = [];
  /** The client's clock, in milliseconds. */
  now = 0;
  /** What `GET /api/game` gives; with null, nothing answers. */
  summary = null;
  /** Called each millisecond. */
  tasks = [];
  #test;

  constructor(t) {
    this.#test = t;
    t.mock.timers.enable({ apis: ["setTimeout", "setInterval"] });
    // Not by `t.mock`, which would record each of a million calls.
    performance.now = () => this.now;
    t.after(() => delete performance.now);
    t.mock.method(globalThis, "fetch", async () => {
      if (!this.summary) throw new TypeError("fetch failed");
      return Response.json(this.summary);
    });
    const { sockets } = this;
    this.WebSocket = class extends FakeSocket {
      constructor(url, protocol) {
        super(url, protocol);
        sockets.push(this);
      }
    };
  }

  get socket() {
    return this.sockets.at(-1);
  }

  /** Lets time pass, and calls `frame` sixty times a second if it is given. */
  async run(milliseconds, frame) {
    for (const end = this.now + milliseconds; this.now < end;) {
      this.now++;
      this.#test.mock.timers.tick(1);
      for (const task of this.tasks) task();
      if (frame && this.now % 16 === 0) frame();
      await null;
    }
  }

  /** Starts to join. The promise is wrapped, so that awaiting this does not wait for it. */
  async dial(options = {}) {
    const joining = join(ADDRESS, { name: "ada", WebSocket: this.WebSocket, ...options });
    joining.catch(() => {});
    await this.run(5);
    return { joining };
  }

  /** Opens the newest connection, and gives the join that it sends. */
  async accept() {
    await this.run(10);
    this.socket.onopen();
    return this.socket.messages[0];
  }

  /** Sends a welcome and an empty view. */
  admit(fields) {
    this.socket.deliver(welcome({ token: "guest-1", resume: "seat-1", ...fields }));
    this.socket.deliver(snapshot(1, [whole()]));
  }

  refuse(code) {
    this.socket.deliver({ type: "error", code, message: `Because of ${code}.` });
  }

  /** Joins, and notes each change of state as "state" or "state: code". */
  async join(options, fields) {
    const { joining } = await this.dial(options);
    const greeting = await this.accept();
    this.admit(fields);
    const [game, states] = [await joining, []];
    game.on("state", ({ state, error }) => states.push(error ? `${state}: ${error.code}` : state));
    return { game, states, greeting };
  }
}

class FakeSocket {
  /** The JSON messages that the client has sent. */
  messages = [];
  closeCode = null;
  onInput = () => {};

  constructor(url, protocol) {
    Object.assign(this, { url, protocol });
  }

  send(frame) {
    if (frame[0] === 0x7b) this.messages.push(JSON.parse(Buffer.from(frame)));
    else this.onInput(frame);
  }

  close(code) {
    this.closeCode = code;
  }

  /** Hands the client a frame, or a message. */
  deliver(frame) {
    const bytes = frame.type ? Buffer.from(JSON.stringify(frame)) : frame;
    this.onmessage({ data: Uint8Array.from(bytes).buffer });
  }
}

export class FakeStorage extends Map {
  getItem = (key) => this.get(key) ?? null;
  setItem = (key, value) => this.set(key, value);
  removeItem = (key) => this.delete(key);
}

/** Makes the SDK believe that it is in a page, which the test can hide and show. */
export function fakePage(t) {
  const window = Object.assign(new EventTarget(), {
    localStorage: new FakeStorage(),
    sessionStorage: new FakeStorage(),
  });
  // A test may play many games on one page.
  setMaxListeners(100, window);
  globalThis.document = { hidden: false, defaultView: window };
  t.after(() => delete globalThis.document);
  window.hide = (hidden) => {
    globalThis.document.hidden = hidden;
    window.dispatchEvent(new Event("visibilitychange"));
  };
  return window;
}

/** Gives the set of timers that have yet to fire or be cleared. Make the server first. */
export function trackTimers(t) {
  const live = new Set();
  for (const kind of ["Timeout", "Interval"]) {
    const [set, clear] = [globalThis[`set${kind}`], globalThis[`clear${kind}`]];
    globalThis[`set${kind}`] = (task, delay) => {
      const timer = set(() => {
        if (kind === "Timeout") live.delete(timer);
        task();
      }, delay);
      live.add(timer);
      return timer;
    };
    globalThis[`clear${kind}`] = (timer) => (live.delete(timer), clear(timer));
  }
  // This puts the real ones back.
  t.after(() => t.mock.timers.reset());
  return live;
}

// The joins that a client is expected to send.
export const JOIN = { type: "join", incoming: true };
export const RESUME = { ...JOIN, resume: "seat-1" };
export const AFRESH = { ...JOIN, name: "ada", token: "guest-1" };

/** Stops the server, and refuses the resume that follows. Gives the next join. */
export async function restart(server) {
  server.refuse("shutting_down");
  await server.run(250);
  assert.deepEqual(await server.accept(), RESUME);
  server.refuse("bad_resume");
  return server.accept();
}
