/** @import { PincerError } from "./errors.js" */
/** @import { Input, Inspection, Snapshot, Welcome } from "./types.js" */
import { badFrame } from "./bytes.js";
import { ServerClock } from "./clock.js";
import { encodeInput, encodeMessage, SUBPROTOCOL } from "./codec.js";
import { Link } from "./link.js";
import { Replica } from "./replica.js";

/**
 * @typedef {object} JoinOptions
 * @property {string} name
 * @property {string} [room] A room's code. Without it, any public room.
 * @property {typeof WebSocket} [WebSocket] For a runtime that has none of its own.
 * @property {() => number} [now] The local time in milliseconds; `performance.now` by default.
 */

/**
 * @typedef {object} Events
 * @property {Snapshot} snapshot
 * @property {Inspection} inspection
 * @property {PincerError | null} close The last event; null after {@link Connection.close}.
 */

/**
 * Joins a room. A refusal, or a server that is down, rejects with a {@link PincerError}.
 * @param {string | URL} url The server's `/ws`.
 * @param {JoinOptions} options
 * @returns {Promise<Connection>}
 */
export function connect(url, options) {
  const { name, room, WebSocket: Socket = WebSocket, now = () => performance.now() } = options;
  return new Promise((resolve, reject) => {
    const join = encodeMessage({ type: "join", name, room });
    const link = new Link(new Socket(url, SUBPROTOCOL), join, {
      message(message) {
        if (message.type !== "welcome") return;
        resolve(new Connection(link, /** @type {Welcome} */ (message), now));
      },
      snapshot: () => link.close(badFrame("a snapshot before its welcome")),
      close: reject,
    });
  });
}

/** A seat in a room, from {@link connect}. */
export class Connection {
  #link;
  #seq = 0;
  #ack = 0;
  /** @type {{[Type in keyof Events]: Set<(value: Events[Type]) => void>}} */
  #listeners = { snapshot: new Set(), inspection: new Set(), close: new Set() };

  /**
   * @param {Link} link
   * @param {Welcome} welcome
   * @param {() => number} now
   */
  constructor(link, welcome, now) {
    this.#link = link;
    /** @readonly */
    this.welcome = welcome;
    /** @readonly */
    this.clock = new ServerClock(welcome.tick_rate);
    /** @readonly */
    this.now = now;

    const replica = new Replica(welcome);
    link.receiver = {
      message: (message) => {
        if (message.type !== "inspection") return;
        this.#emit("inspection", /** @type {Inspection} */ (message));
      },
      snapshot: (frame) => {
        const snapshot = replica.apply(frame);
        this.#ack = snapshot.ack;
        this.clock.observe(snapshot.tick, now());
        this.#emit("snapshot", snapshot);
      },
      close: (error) => this.#emit("close", error),
    };
  }

  /** How many inputs the server has yet to deal with. */
  get unacknowledged() {
    return this.#seq - this.#ack;
  }

  /**
   * Adds a listener, and returns a function that removes it.
   * @template {keyof Events} Type
   * @param {Type} type
   * @param {(value: Events[Type]) => void} listener
   */
  on(type, listener) {
    this.#listeners[type].add(listener);
    return () => void this.#listeners[type].delete(listener);
  }

  /**
   * Sends one tick of input, and returns its `seq`.
   * @param {Input} input
   */
  send(input) {
    this.#link.send(encodeInput(this.#seq + 1, input, this.welcome.abilities));
    return ++this.#seq;
  }

  /**
   * Starts or stops `inspection` events, where the welcome allows them.
   * @param {boolean} on
   */
  inspect(on) {
    this.#link.send(encodeMessage({ type: "inspect", on }));
  }

  close() {
    this.#link.close(null);
  }

  /**
   * @template {keyof Events} Type
   * @param {Type} type
   * @param {Events[Type]} value
   */
  #emit(type, value) {
    for (const listener of this.#listeners[type]) listener(value);
  }
}
