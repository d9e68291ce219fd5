/** @import { JoinOptions, Store, Welcome } from "../../types.js" */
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
  #key;
  /** What the join asked for. After a reload that asks for something else, it is another join. */
  #wish;
  #room;
  #isGuest;
  #code;
  #account = 0;

  /**
   * @param {string} url
   * @param {JoinOptions} options
   */
  constructor(url, { name, room, mode, slot, class: heroClass, token, spectate, storage }) {
    const given = spectate ? null : storage;
    this.#tokens = given === undefined ? pageStorage("localStorage") : given;
    this.#seats = given === undefined ? pageStorage("sessionStorage") : given;
    this.#key = `${url} ${name}`;
    this.#isGuest = token === undefined;
    this.#wish = JSON.stringify([slot ?? 0, heroClass]);
    this.#code = room;
    this.#room = JSON.stringify([mode, room]);

    if (this.#isGuest) this.token = this.#read(this.#tokens, "token")?.token;
  }

  /**
   * Looks for the seat that this player had before the page was loaded again.
   * @param {string | undefined} token
   */
  recall(token) {
    if (!this.#isGuest) this.#account = accountOf(token ?? "");
    const seat = this.#read(this.#seats, "seat");
    if (!seat || seat.wish !== this.#wish || seat.account !== this.#account) return;
    if (seat.room === this.#room || seat.code === this.#code) this.resume = seat.resume;
  }

  /** @param {Welcome} welcome */
  keep({ token, resume, room: code }) {
    if (this.#isGuest && token) this.#write(this.#tokens, "token", { token: (this.token = token) });
    this.resume = resume;
    const seat = { resume, code, room: this.#room, wish: this.#wish, account: this.#account };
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
   * @param {Store | null} store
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
   * @param {Store | null} store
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
    return `pincer.v1 ${what} ${this.#key}`;
  }
}
