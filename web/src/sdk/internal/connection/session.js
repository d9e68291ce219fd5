/** @import { Message } from "../wire/codec.js" */
/** @import { JoinOptions } from "../../types.js" */
import { describeGame, socketUrl } from "../api.js";
import { encodeMessage } from "../wire/codec.js";
import { SUBPROTOCOL } from "../wire/tags.js";
import { badFrame, PincerError, unreachable, wrongProtocol } from "../errors.js";
import { Backoff } from "./backoff.js";
import { Keyring } from "./keyring.js";
import { Link } from "./link.js";
import { isHidden, onPageChange } from "../page.js";

/** The causes that may pass. After any other, trying again would be useless or rude. */
const PASSING = new Set([
  "unreachable",
  "connection_lost",
  "bad_frame",
  "desync",
  "no_token",
  "timeout",
  "too_slow",
  "shutting_down",
  "internal",
  "server_full",
  "too_many",
  "save_unavailable",
  "travelling",
]);

/**
 * @typedef {object} Listener
 * @property {(message: Message) => void} message
 * @property {(frame: Uint8Array) => void} snapshot
 * @property {() => void} connected After each connection's first snapshot.
 * @property {(error: PincerError) => void} lost It will try again.
 * @property {(error: PincerError | null) => void} ended The last call; with null after `leave`.
 */

/** Keeps a player connected: joins, follows a redirect, and comes back when the link is lost. */
export class Session {
  bytes = 0;
  /** The node that last welcomed it. */
  url = "";
  #url;
  #options;
  #Socket;
  #listener;
  #keyring;
  #stopWatchingPage;
  /** @type {Link | null} */
  #link = null;
  #backoff;
  /**
   * The room to go back to, if the hero cannot be resumed.
   * @type {string | undefined}
   */
  #room;
  /** Whether that room is private, so that no other may stand in for it. */
  #isPrivate = false;
  /**
   * Another node than the one that was first asked for, for the next try alone.
   * @type {string | undefined}
   */
  #heir;
  /** Where the latest try began. */
  #dialled = "";
  #hasJoined = false;
  #hasEnded = false;
  /**
   * Null unless a connection is up.
   * @type {number | null}
   */
  #connectedAt = null;

  /**
   * @param {string | URL} server
   * @param {JoinOptions} options
   * @param {Listener} listener
   */
  constructor(server, options, listener) {
    this.#Socket = /** @type {typeof WebSocket} */ (options.WebSocket ?? globalThis.WebSocket);
    if (!this.#Socket) {
      throw new TypeError('This runtime has no WebSocket. Pass the one of the "ws" package.');
    }
    this.#url = socketUrl(server);
    this.#options = { ...options };
    this.#listener = listener;
    this.#keyring = new Keyring(this.#url, this.#options);
    this.#backoff = new Backoff(this.#url, () => this.#dial());
    this.#stopWatchingPage = onPageChange(() => isHidden() || this.#backoff.skip());
    this.#dial();
  }

  /**
   * Returns whether there was a connection to send it on.
   * @param {Message} message
   */
  send(message) {
    return this.sendFrame(encodeMessage(message));
  }

  /** @param {Uint8Array<ArrayBuffer>} frame */
  sendFrame(frame) {
    if (this.#connectedAt !== null) this.#link?.send(frame);
    return this.#connectedAt !== null;
  }

  leave() {
    if (this.#hasEnded) return;
    this.#link?.close(true);
    this.#end(null);
  }

  async #dial() {
    const url = (this.#dialled = this.#heir ?? this.#url);
    this.#heir = undefined;
    try {
      const greeting = encodeMessage({ type: "join", incoming: true, ...(await this.#greeting()) });
      if (!this.#hasEnded) this.#open(url, greeting, false);
    } catch (error) {
      this.#recover(error instanceof PincerError ? error : unreachable(error));
    }
  }

  async #greeting() {
    const keyring = this.#keyring;
    const token = keyring.resume ? undefined : await this.#token();
    if (!this.#link) {
      this.#room = keyring.recall(token);
      this.#isPrivate = this.#room !== undefined;
    }
    if (keyring.resume) return { resume: keyring.resume };

    const { name, slot, spectate, data, class: heroClass } = this.#options;
    const isReturning = this.#hasJoined || this.#isPrivate;
    const room = isReturning ? this.#room : this.#options.room;
    // The room that the player was last in may be of another mode than the one that it asked for.
    const mode = isReturning && room ? undefined : this.#options.mode;
    return { name, class: heroClass, mode, room, slot, spectate, data, token };
  }

  async #token() {
    const { token = this.#keyring.token } = this.#options;
    try {
      return typeof token === "function" ? await token() : token;
    } catch (cause) {
      throw new PincerError("no_token", "Signing in failed.", { cause });
    }
  }

  /**
   * @param {string} url
   * @param {Uint8Array<ArrayBuffer>} greeting
   * @param {boolean} isRedirected
   */
  #open(url, greeting, isRedirected) {
    const link = new Link(new this.#Socket(url, SUBPROTOCOL), greeting, {
      count: (bytes) => (this.bytes += bytes),
      message: (message) => {
        if (message.type === "redirect") {
          if (isRedirected || this.#connectedAt !== null) throw badFrame();
          this.#open(message.url, greeting, true);
          link.close(false);
          return;
        }
        if (message.type === "travel") {
          link.close(true);
          this.#keyring.dropResume();
          [this.#room, this.#hasJoined] = [message.room, true];
          this.#recover(new PincerError("travelling", "Going to another room."));
        }
        if (message.type === "error") this.#heir = message.url;
        if (message.type === "welcome") {
          this.#keyring.keep(/** @type {any} */ (message));
          this.url = url;
          this.#room = message.room;
          this.#isPrivate = message.private === true;
        }
        this.#listener.message(message);
      },
      snapshot: (frame) => {
        this.#listener.snapshot(frame);
        if (this.#connectedAt !== null || this.#hasEnded) return;
        this.#connectedAt = performance.now();
        this.#hasJoined = true;
        this.#backoff.stoppedAt = null;
        this.#listener.connected();
      },
      fail: (error) => this.#recover(error),
    });
    this.#link = link;
  }

  /** @param {PincerError} error */
  #recover(error) {
    if (this.#hasEnded) return;
    const { code } = error;
    const connectedAt = this.#connectedAt;
    this.#connectedAt = null;
    if (connectedAt === null && this.#askForLess(code)) {
      this.#dial();
      return;
    }
    this.#keyring.refused = 0;
    // The first node may be gone for good, while the one that took over the room is up.
    const isDown = connectedAt === null && (code === "unreachable" || code === "shutting_down");
    if (isDown && this.#dialled === this.#url) this.#heir ??= this.url || undefined;

    const lasted = connectedAt === null ? 0 : performance.now() - connectedAt;
    if (this.#hasJoined && PASSING.has(code) && this.#backoff.begin(code, lasted)) {
      this.#listener.lost(error);
    } else if (code === "room_not_found" && this.#isPrivate) {
      this.#end(new PincerError("room_closed", "The private room is gone."));
    } else if (code === "unreachable" && this.#backoff.stoppedAt !== null) {
      this.#end(new PincerError("shutting_down", "The server has stopped."));
    } else if (code === "unreachable" && error.cause === undefined) {
      this.#explain(error).then((cause) => this.#end(cause));
    } else {
      this.#end(error);
    }
  }

  /**
   * Lets go of what a refused join had from earlier and can do without. Returns whether it did.
   * @param {string} code
   */
  #askForLess(code) {
    const keyring = this.#keyring;
    const isRoomGone = code.startsWith("room_");
    const takesAnyRoom = this.#hasJoined && !this.#isPrivate && !this.#options.spectate;
    if (keyring.resume) {
      if (code !== "bad_resume" && !isRoomGone) return false;
      keyring.resume = undefined;
    } else if (code === "bad_token" && keyring.token) {
      keyring.refused++;
    } else if (isRoomGone && this.#room && takesAnyRoom) {
      this.#room = undefined;
    } else {
      return false;
    }
    return true;
  }

  /**
   * A browser does not say why a handshake failed, so this asks over HTTP.
   * @param {PincerError} error
   */
  async #explain(error) {
    const game = await describeGame(this.#url).catch(() => null);
    if (typeof game?.protocol !== "string") return error;
    if (game.protocol !== SUBPROTOCOL) return wrongProtocol();
    return new PincerError(error.code, "The server is up, but takes no connection from here now.");
  }

  /** @param {PincerError | null} error */
  #end(error) {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    this.#connectedAt = null;
    this.#backoff.cancel();
    this.#stopWatchingPage();
    // A reload may yet reach a server that this page could not.
    if (!error || !PASSING.has(error.code)) this.#keyring.dropResume();
    this.#listener.ended(error);
  }
}
