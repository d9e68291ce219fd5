// The guests that are played in this browser. The SDK keeps each one's token under its name.

/** @import { Guest } from "./links.js" */
import { keepGuest, listGuests } from "../sdk/index.js";
import { readGuest, writeGuest } from "./links.js";

const LAST_NAME = "pincer name";
const MAX_NAME = 32;
/** Where the server keeps text in a cookie, and how many characters of it. */
const [BACKUP, MAX_BACKUP] = ["/play/guests", 3800];
const BACKUP_PATIENCE = 3000;

/** @param {string} name */
const folded = (name) => name.normalize("NFKC").toLowerCase();

export class Heroes {
  #server;

  /** @param {string} server */
  constructor(server) {
    this.#server = server;
  }

  /** @returns {Guest[]} The last one played is first. */
  get all() {
    const last = this.#lastName;
    return [...listGuests(this.#server)]
      .map(([name, tokens]) => ({ name, tokens }))
      .filter(({ tokens }) => tokens.length > 0)
      .sort((a, b) => +(b.name === last) - +(a.name === last) || a.name.localeCompare(b.name));
  }

  /**
   * The one that a player means by this name, whatever its case.
   * @param {string} typed
   */
  find(typed) {
    const { all } = this;
    const isLike = (/** @type {Guest} */ { name }) => folded(name) === folded(typed);
    return all.find(({ name }) => name === typed) ?? all.find(isLike);
  }

  /**
   * Keeps a guest from elsewhere, and gives its name here. It never takes another's place.
   * @param {Guest} guest
   */
  adopt({ name, tokens }) {
    const { all } = this;
    const same = all.find((known) => known.tokens.some((token) => tokens.includes(token)));
    let free = same?.name ?? name;
    for (let nth = 2; !same && all.some((known) => known.name === free); nth++) {
      free = `${[...name].slice(0, MAX_NAME - 4).join("")} ${nth}`;
    }
    keepGuest(this.#server, free, tokens);
    return free;
  }

  /** @param {string} name */
  played(name) {
    try {
      localStorage.setItem(LAST_NAME, name);
    } catch {
      // Storage is blocked or full.
    }
    void this.#backUp();
  }

  /**
   * Safari clears what scripts have stored after a week away, but not a cookie that the server set.
   * @returns {Promise<boolean>} Whether the server answered.
   */
  async restore() {
    const text = await fetch(BACKUP, { signal: AbortSignal.timeout(BACKUP_PATIENCE) })
      .then((response) => (response.ok ? response.text() : null))
      .catch(() => null);
    for (const guest of text?.split("|").map(readGuest) ?? []) if (guest) this.adopt(guest);
    return text !== null;
  }

  async #backUp() {
    // A backup that has not been read must not be written over.
    if (!(await this.restore())) return;
    const entries = this.all.map(writeGuest);
    while (entries.join("|").length > MAX_BACKUP) entries.pop();
    if (entries.length === 0) return;
    await fetch(BACKUP, { method: "PUT", body: entries.join("|") }).catch(() => null);
  }

  get #lastName() {
    try {
      return localStorage.getItem(LAST_NAME);
    } catch {
      return null;
    }
  }
}
