/** How long the promptest arrival is trusted, in milliseconds. */
const MEMORY = 1000;
/** A delay past this, in milliseconds, means that the room lost time, so the clock jumps. */
const JUMP = 250;
/** The share of a smaller delay that each snapshot takes up. */
const EASE = 0.1;

/** Tells the room's tick from the local time, going by the snapshots that were least delayed. */
export class ServerClock {
  /** The local time at which tick 0 would have arrived. */
  #origin = Infinity;
  /**
   * Recent arrivals, each later and more delayed than the one before.
   * @type {{now: number, origin: number}[]}
   */
  #arrivals = [];

  /** @param {number} tickRate */
  constructor(tickRate) {
    /**
     * Milliseconds to a tick.
     * @readonly
     */
    this.period = 1000 / tickRate;
  }

  /**
   * @param {number} tick That of a snapshot.
   * @param {number} now When it arrived, in milliseconds.
   */
  observe(tick, now) {
    const origin = now - tick * this.period;
    this.#arrivals = this.#arrivals.filter((old) => old.origin < origin && now - old.now < MEMORY);
    this.#arrivals.push({ now, origin });

    const promptest = this.#arrivals[0]?.origin ?? origin;
    const delay = promptest - this.#origin;
    this.#origin = delay < 0 || delay > JUMP ? promptest : this.#origin + delay * EASE;
  }

  /**
   * The tick, with its fraction, that would arrive at this time; -Infinity before any has.
   * @param {number} now
   */
  tickAt(now) {
    return (now - this.#origin) / this.period;
  }
}
