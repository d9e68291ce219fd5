/** @import { JoinOptions, TokenStorage, Welcome } from "../../types.js" */
import { socketUrl } from "../api.js";
import { pageStorage } from "../page.js";

/** Tokens for one address and name. Each that is refused costs a join one more connection. */
const MAX_TOKENS = 8;

/**
 * A number that tells one account's tokens from another's, and gives neither away.
 * @param {string} token
 */
function accountOf(token) {
  let account = token;
  try {
    const claims = token.split(".")[1]?.replaceAll("-", "+").replaceAll("_", "/");
    const { iss, sub = token } = JSON.parse(atob(claims ?? ""));
    account = `${iss} ${sub}`;
  } catch {
    // It is no JWT, so it stands for itself.
  }
  return [...account].reduce((hash, it) => (Math.imul(hash, 31) + it.charCodeAt(0)) | 0, 1);
}

/**
 * The guests that this browser keeps for a server, with their tokens, by name. Whoever holds a
 * token is that guest.
 * @param {string | URL} server
 * @returns {Map<string, string[]>}
 */
export function listGuests(server) {
  const url = socketUrl(server);
  const prefix = keyOf("token", url, "");
  const keys = Object.keys(pageStorage("localStorage") ?? {});
  const names = keys.flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []));
  return new Map(names.map((name) => [name, new Keyring(url, { name }).guests]));
}

/**
 * Keeps a guest from another browser, for `join` to use. Tokens that the name has already come first.
 * @param {string | URL} server
 * @param {string} name
 * @param {string[]} tokens
 */
export function keepGuest(server, name, tokens) {
  new Keyring(socketUrl(server), { name }).add(tokens);
}

/** @type {(what: string, url: string, name?: string) => string} */
const keyOf = (what, url, name) => `pincer.v1 ${what} ${url} ${name}`;

/**
 * Keeps a guest's token for each server and name, and the way back to a hero for each tab.
 * A token that is refused stays, since the server may only be on the wrong database for now.
 * Storage that is full, blocked or damaged costs only what it would have kept.
 */
export class Keyring {
  /** How many of the guest's tokens this join has been refused with. */
  refused = 0;
  /**
   * Oldest first, so that a guest who stood in never hides the one before.
   * @type {string[]}
   */
  guests = [];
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
    if (options.token === undefined) this.#gather();
  }

  /** The guest's token to try next, if any is left. */
  get token() {
    return this.guests[this.refused];
  }

  /**
   * Looks for the seat that this player had before the page was loaded again.
   * @param {string | undefined} token
   * @returns {string | undefined} Its room's code, if that is private.
   */
  recall(token) {
    const { slot = 0, class: heroClass, mode, room } = this.#options;
    this.#character = JSON.stringify([
      slot,
      heroClass,
      this.#options.token && accountOf(token ?? ""),
    ]);
    const seat = this.#read(this.#seats, "seat");
    // It asks as it did before, or for the room that it got.
    const isSame = (seat?.mode === mode && seat?.room === room) || seat?.code === room;
    if (seat?.character !== this.#character || !isSame) return undefined;
    this.resume = seat.resume;
    return seat.isPrivate ? seat.code : undefined;
  }

  /** @param {string[]} tokens */
  add(tokens) {
    this.#gather(tokens);
    this.#store(this.guests);
  }

  /** @param {string} guest The token of one who has signed in. */
  forget(guest) {
    this.#gather();
    this.guests = this.guests.filter((it) => it !== guest);
    this.#store(this.guests);
  }

  /** @param {string[]} guests */
  #store([token, ...later]) {
    this.#write(this.#tokens, "token", token ? { token, later } : null);
  }

  /** @param {Welcome} welcome */
  keep({ token, resume, room: code, private: isPrivate }) {
    const { mode, room, token: given } = this.#options;
    if (given === undefined && token) this.add([token]);
    this.resume = resume;
    const seat = { resume, code, isPrivate, mode, room, character: this.#character };
    if (resume) this.#write(this.#seats, "seat", seat);
  }

  dropResume() {
    this.resume = undefined;
    this.#write(this.#seats, "seat", null);
  }

  /**
   * Adds the stored tokens, which another tab may have added to, and new ones.
   * @param {string[]} [tokens]
   */
  #gather(tokens) {
    const stored = this.#read(this.#tokens, "token");
    const all = [stored?.token, stored?.later, this.guests, tokens].flat();
    this.guests = [...new Set(all)].filter((it) => it);
    // The newest makes way, since the oldest are likelier to have something to lose.
    this.guests.splice(MAX_TOKENS - 1, this.guests.length - MAX_TOKENS);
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
    return keyOf(what, this.#url, this.#options.name);
  }
}
