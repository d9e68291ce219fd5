import { describeGame } from "../api.js";

// Milliseconds before the second try and before the later ones, at most. The first is at once.
const FIRST_WAIT = 250;
const LONGEST_WAIT = 4000;
/** Counted, not timed, so that a phone does not use them up in its sleep. */
const TRIES = 40;
/** Milliseconds for which a connection must last before the back-off starts again. */
const STEADY = 5000;

/**
 * Chance spreads out the players of a server that has just gone.
 * @param {number} longest
 */
const jittered = (longest) => Math.min(longest, LONGEST_WAIT) * (0.5 + Math.random() / 2);

/** Decides when to connect again. A server that said that it was stopping is expected back soon. */
export class Backoff {
  /**
   * When the server said so, unless it has been reached since.
   * @type {number | null}
   */
  stoppedAt = null;
  #tries = 0;
  /** @type {ReturnType<typeof setTimeout>[]} Those of the wait that is under way. */
  #timers = [];
  #url;
  #dial;

  /**
   * @param {string} url
   * @param {() => void} dial
   */
  constructor(url, dial) {
    this.#url = url;
    this.#dial = dial;
  }

  /**
   * Starts to wait, and returns false if the tries are used up.
   * @param {string} code Why the last connection ended.
   * @param {number} lasted For how many milliseconds it was up.
   */
  begin(code, lasted) {
    if (lasted > STEADY) this.#tries = 0;
    if (this.#tries >= TRIES) return false;
    if (code === "shutting_down") this.stoppedAt ??= performance.now();
    let delay = this.#tries && jittered(FIRST_WAIT * 2 ** (this.#tries - 1));
    if (this.stoppedAt !== null && this.#tries > 0) {
      const longest = this.#restartWait();
      if (longest >= LONGEST_WAIT) this.#tries++;
      delay = jittered(code === "unreachable" ? LONGEST_WAIT : longest);
      if (code === "unreachable") this.#poll(this.#timers);
    } else {
      this.#tries++;
    }
    this.#timers.push(setTimeout(() => this.skip(), delay));
    return true;
  }

  /** Connects now, if it was waiting to. */
  skip() {
    if (this.#timers.length === 0) return;
    this.cancel();
    this.#dial();
  }

  cancel() {
    this.#timers.forEach(clearTimeout);
    this.#timers = [];
  }

  /** So a restart is made at most a quarter longer. */
  #restartWait() {
    return Math.max(FIRST_WAIT, (performance.now() - (this.stoppedAt ?? 0)) / 4);
  }

  /**
   * Asks over HTTP whether the server is back, since browsers hold up a websocket for longer after
   * each that has failed.
   * @param {ReturnType<typeof setTimeout>[]} timers
   */
  #poll(timers) {
    const ask = async () => {
      const isBack = await describeGame(this.#url).catch(() => false);
      if (timers !== this.#timers) return;
      if (isBack) this.skip();
      else this.#poll(timers);
    };
    timers.push(setTimeout(ask, jittered(this.#restartWait())));
  }
}
