// In milliseconds.
/** How long an arrival counts toward the jitter. */
const MEMORY = 3000;
/** The most jitter that is waited out. A longer delay would cost more than a stutter does. */
const MOST_JITTER = 250;
/** Allowed on top of the jitter that was measured. */
const MARGIN = 4;
/** An error past this is jumped over. A smaller one is made up by playing faster or slower. */
const JUMP = 400;

/** The share of snapshots that are to be in time. */
const IN_TIME = 0.95;
/** How much faster or slower it plays, at most. */
const SLEW = 0.15;

/** Tells which tick to show: the latest that nearly always has a snapshot after it to move to. */
export class Playhead {
  /** Milliseconds by which it trails the promptest snapshots. */
  delay = 0;
  #period;
  /**
   * For each recent snapshot, the local time at which tick 0 would have come with its delay.
   * @type {number[]}
   */
  #origins = [];
  /** The local time at which tick 0 should have been shown. */
  #wanted = 0;
  /** The same, by the pace at which it is playing. */
  #origin;
  #time;

  /**
   * @param {number} tickRate
   * @param {number} tick That of the first snapshot.
   * @param {number} now
   */
  constructor(tickRate, tick, now) {
    this.#period = 1000 / tickRate;
    this.observe(tick, now);
    this.#origin = this.#wanted;
    this.#time = now;
  }

  /**
   * @param {number} tick That of a snapshot.
   * @param {number} now When it arrived.
   */
  observe(tick, now) {
    const origins = this.#origins;
    origins.push(now - tick * this.#period);
    if (origins.length > MEMORY / this.#period) origins.shift();
    // Of the last second alone, since a room that has lost time never makes it up.
    const promptest = Math.min(...origins.slice(-Math.ceil(1000 / this.#period)));
    const late = [...origins].sort((a, b) => a - b)[Math.floor(origins.length * IN_TIME)] ?? 0;
    const jitter = Math.min(Math.max(late - promptest, 0), MOST_JITTER);
    this.delay = this.#period + jitter + MARGIN;
    this.#wanted = promptest + this.delay;
  }

  /**
   * The tick to show, with its fraction.
   * @param {number} now
   */
  advance(now) {
    const [error, most] = [this.#wanted - this.#origin, Math.max(now - this.#time, 0) * SLEW];
    this.#origin += Math.abs(error) > JUMP ? error : Math.min(Math.max(error, -most), most);
    this.#time = Math.max(now, this.#time);
    return (now - this.#origin) / this.#period;
  }
}
