/** @import { Message } from "../wire/codec.js" */
import { parseObject } from "../wire/bytes.js";
import { JSON_FRAME, SNAPSHOT_FRAME, SUBPROTOCOL } from "../wire/tags.js";
import { badFrame, connectionLost, PincerError, unreachable, wrongProtocol } from "../errors.js";

// Seconds for which a server may say nothing, before and after its first snapshot.
const PATIENCE_JOINING = 10;
const PATIENCE_PLAYING = 4;
/** Bytes a second on the slowest link that is waited for. */
const SLOWEST = 16_384;
// Close codes. The server holds the hero after any but the first.
const LEAVE = 1000;
const GIVE_UP = 4000;

/**
 * @typedef {object} Receiver
 * @property {(bytes: number) => void} count
 * @property {(message: Message) => void} message
 * @property {(frame: Uint8Array) => void} snapshot
 * @property {(error: PincerError) => void} fail Called at most once, and not after `close`.
 */

/** One websocket: sorts its frames, and turns each way that it can end into one typed error. */
export class Link {
  #socket;
  #receiver;
  #watchdog;
  /** Counted, not timed, so that a page that was frozen first reads what came meanwhile. */
  #silentSeconds = 0;
  #patience = PATIENCE_JOINING;
  #wasAnswered = false;
  #isClosed = false;

  /**
   * @param {WebSocket} socket Still connecting, with {@link SUBPROTOCOL}.
   * @param {Uint8Array<ArrayBuffer>} greeting The first frame to send.
   * @param {Receiver} receiver
   */
  constructor(socket, greeting, receiver) {
    this.#socket = socket;
    this.#receiver = receiver;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      if (socket.protocol === SUBPROTOCOL) this.send(greeting);
      else this.#fail(wrongProtocol());
    };
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onerror = socket.onclose = () => this.#lose();
    this.#watchdog = setInterval(() => {
      if (++this.#silentSeconds >= this.#patience) this.#lose();
    }, 1000);
  }

  /** @param {Uint8Array<ArrayBuffer>} frame */
  send(frame) {
    if (!this.#isClosed) this.#socket.send(frame);
  }

  /** @param {boolean} isLeaving Whether to give up the seat too. */
  close(isLeaving) {
    if (this.#isClosed) return;
    this.#isClosed = true;
    clearInterval(this.#watchdog);
    this.#socket.close(isLeaving ? LEAVE : GIVE_UP);
  }

  /** @param {ArrayBuffer | string} data */
  #receive(data) {
    if (this.#isClosed) return;
    this.#wasAnswered = true;
    this.#silentSeconds = 0;
    try {
      if (typeof data === "string") throw wrongProtocol();
      this.#receiver.count(data.byteLength);
      this.#sort(new Uint8Array(data));
    } catch (error) {
      // Anything else that is thrown here comes of a message that lacks what it must have.
      this.#fail(error instanceof PincerError ? error : badFrame(error));
    }
  }

  /** @param {Uint8Array} frame */
  #sort(frame) {
    if (frame[0] === SNAPSHOT_FRAME) {
      this.#patience = PATIENCE_PLAYING;
      this.#receiver.snapshot(frame);
    } else if (frame[0] === JSON_FRAME) {
      /** @type {Message} */
      const message = parseObject(frame);
      // A websocket shows nothing of a message until all of it has come.
      if (message.type === "incoming") this.#silentSeconds = -message.bytes / SLOWEST || 0;
      this.#receiver.message(message);
      if (message.type !== "error") return;
      throw new PincerError(String(message.code), message.message, { ends_at: message.ends_at });
    }
  }

  #lose() {
    this.#fail(this.#wasAnswered ? connectionLost() : unreachable());
  }

  /** @param {PincerError} error */
  #fail(error) {
    if (this.#isClosed) return;
    this.close(false);
    this.#receiver.fail(error);
  }
}
