/** @import { JoinOptions, TokenStorage, Welcome } from "../../types.js" */
import { pageStorage } from "../page.js";

/**
 * A number that tells one account's tokens from another's, and gives neither away.
 * @param {string} token
 */
function accountOf(token) {
  let account = token;
  try {
    const claims = token.split(".")[1]?.replaceAll("-", "+").replaceAll("_", "/");
    account = String(JSON.parse(atob(claims ?? "")).sub ?? token);
  } catch {
    // It is no JWT, so it stands for itself.
  }
  return [...account].reduce((hash, it) => (Math.imul(hash, 31) + it.charCodeAt(0)) | 0, 1);
}

/**
 * Keeps a guest's token for each server and name, and the way back to a hero for each tab.
 * Storage that is full, blocked or damaged costs only what it would have kept.
 */
export class Keyring {
  /** @type {string | undefined} */
  token;
  /** @type {string | undefined} */
  resume;
  #tokens;
  #seats;
  #url;
  #options;
  /** Which character the join asks for. A reload that asks for another does not resume. */
  #character = "";

  /**
   * @param {string} url
   * @param {JoinOptions} options
   */
  constructor(url, options) {
    const given = options.spectate ? null : options.storage;
    this.#tokens = given === undefined ? pageStorage("localStorage") : given;
    this.#seats = given === undefined ? pageStorage("sessionStorage") : given;
    this.#url = url;
    this.#options = options;
    if (options.token === undefined) this.token = this.#read(this.#tokens, "token")?.token;
  }

  /**
   * Looks for the seat that this player had before the page was loaded again.
   * @param {string | undefined} token
   */
  recall(token) {
    const { slot = 0, class: heroClass, mode, room } = this.#options;
    this.#character = JSON.stringify([
      slot,
      heroClass,
      this.#options.token && accountOf(token ?? ""),
    ]);
    const seat = this.#read(this.#seats, "seat");
    if (seat?.character !== this.#character) return;
    // It asks as it did before, or for the room that it got.
    if ((seat.mode === mode && seat.room === room) || seat.code === room) this.resume = seat.resume;
  }

  /** @param {Welcome} welcome */
  keep({ token, resume, room: code }) {
    const { mode, room, token: given } = this.#options;
    if (given === undefined && token) {
      this.token = token;
      this.#write(this.#tokens, "token", { token });
    }
    this.resume = resume;
    const seat = { resume, code, mode, room, character: this.#character };
    if (resume) this.#write(this.#seats, "seat", seat);
  }

  dropToken() {
    this.token = undefined;
    this.#write(this.#tokens, "token", null);
  }

  dropResume() {
    this.resume = undefined;
    this.#write(this.#seats, "seat", null);
  }

  /**
   * @param {TokenStorage | null} store
   * @param {string} what
   * @returns {Record<string, any> | null}
   */
  #read(store, what) {
    try {
      return JSON.parse(store?.getItem(this.#name(what)) ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * @param {TokenStorage | null} store
   * @param {string} what
   * @param {object | null} value
   */
  #write(store, what, value) {
    try {
      if (value) store?.setItem(this.#name(what), JSON.stringify(value));
      else store?.removeItem(this.#name(what));
    } catch {
      // The game goes on with what is in memory.
    }
  }

  /** @param {string} what */
  #name(what) {
    return `pincer.v1 ${what} ${this.#url} ${this.#options.name}`;
  }
}
