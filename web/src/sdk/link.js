import { badFrame } from "./bytes.js";
import { decodeMessage, FrameType, SUBPROTOCOL } from "./codec.js";
import { PincerError } from "./errors.js";

/** A room speaks every tick, so one that says nothing for this many milliseconds is gone. */
const SILENCE = 10_000;

/**
 * @typedef {object} Receiver
 * @property {(message: {type?: unknown}) => void} message
 * @property {(frame: Uint8Array) => void} snapshot
 * @property {(error: PincerError | null) => void} close Called once; with null after `close()`.
 */

/** One websocket: sorts its frames, and turns each way that it can end into one typed error. */
export class Link {
  #socket;
  #watchdog;
  #answered = false;
  #heardLately = false;
  #closed = false;

  /**
   * @param {WebSocket} socket Still connecting, with {@link SUBPROTOCOL}.
   * @param {Uint8Array<ArrayBuffer>} greeting The first frame to send.
   * @param {Receiver} receiver
   */
  constructor(socket, greeting, receiver) {
    this.receiver = receiver;
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => socket.send(greeting);
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onerror = socket.onclose = () => this.#lose();
    this.#watchdog = setInterval(() => {
      if (!this.#heardLately) this.#lose();
      this.#heardLately = false;
    }, SILENCE);
  }

  /** @param {Uint8Array<ArrayBuffer>} frame */
  send(frame) {
    if (!this.#closed) this.#socket.send(frame);
  }

  /** @param {PincerError | null} error */
  close(error) {
    if (this.#closed) return;
    this.#closed = true;
    clearInterval(this.#watchdog);
    this.#socket.close();
    this.receiver.close(error);
  }

  /** @param {ArrayBuffer | string} data */
  #receive(data) {
    if (this.#closed) return;
    this.#answered = this.#heardLately = true;
    try {
      if (typeof data === "string") throw badFrame(`text, which ${SUBPROTOCOL} does not use`);
      const frame = new Uint8Array(data);
      if (frame[0] === FrameType.SNAPSHOT) this.receiver.snapshot(frame);
      if (frame[0] === FrameType.JSON) this.#receiveMessage(decodeMessage(frame));
    } catch (error) {
      if (!(error instanceof PincerError)) throw error;
      this.close(error);
    }
  }

  /** @param {{type?: unknown, code?: unknown, message?: unknown}} message */
  #receiveMessage(message) {
    if (message.type !== "error") this.receiver.message(message);
    else this.close(new PincerError(String(message.code), String(message.message)));
  }

  #lose() {
    this.close(
      this.#answered
        ? new PincerError("connection_lost", "The connection to the server was lost.")
        : new PincerError("unreachable", "The server cannot be reached."),
    );
  }
}
