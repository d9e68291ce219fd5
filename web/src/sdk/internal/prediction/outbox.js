/** @import { Input } from "../wire/codec.js" */
/** @import { Intent } from "./hero.js" */

/** Seconds of inputs that the server lets a hero save up. */
const BANK = 0.5;
/** Seconds of inputs that may wait here for room in that bank. */
const BACKLOG = 0.15;
/** How much slower inputs are made when the bank is empty. */
const BRAKE = 0.1;
/** The weight of each new measurement in a running mean. */
const EASE = 0.1;

/**
 * An input that the server has yet to deal with.
 * @typedef {object} Pending
 * @property {number} beat The client's own tick, in which it was made.
 * @property {Input} input
 * @property {Intent} intent
 * @property {{seq: number, time: number, tick: number}} [sent] `tick` was the newest snapshot's.
 */

/**
 * Sends inputs no faster than the server can take them.
 *
 * A hero earns one input a tick and banks half a second of them; the server drops the excess. Ticks
 * and acks tell what is in the bank. No more is on its way than that, so even if all of it arrives
 * at once none is dropped, and neither clock has to be right.
 */
export class Outbox {
  /** @type {Pending[]} */
  pending = [];
  /** The room's tick in which an input is applied, less its beat. */
  lead = 0;
  /** Milliseconds from an input to its ack. */
  ping = 0;
  #send;
  #bank;
  #backlog;
  #credit;
  #tick;
  #meanLead = NaN;
  /** Ticks from an input to its ack. */
  #roundTrip = 0;

  /**
   * @param {number} tickRate
   * @param {number} tick The room's, at beat 0.
   * @param {(input: Input) => number} send Gives the input's `seq`.
   */
  constructor(tickRate, tick, send) {
    this.#send = send;
    this.#credit = this.#bank = Math.max(Math.floor(tickRate * BANK), 1);
    this.#backlog = Math.ceil(tickRate * BACKLOG);
    this.#tick = this.lead = tick;
  }

  /** Whether there is no room for another input. */
  get isFull() {
    return this.pending.filter(({ sent }) => !sent).length >= this.#backlog;
  }

  /** By how much to lengthen a beat, so that a bank that has run low fills again. */
  get stretch() {
    return 1 + (BRAKE * Math.max(this.#bank - 1 - this.#credit, 0)) / this.#bank;
  }

  /**
   * Sends what there is room for.
   * @param {number} time
   */
  flush(time) {
    // A link that takes longer than the bank lasts needs more on its way, or the hero would crawl.
    const spare = Math.max(Math.round(this.#roundTrip) + 2 - this.#bank, 0);
    for (const entry of this.pending.slice(0, Math.min(this.#credit + 1, this.#bank) + spare)) {
      entry.sent ??= { seq: this.#send(entry.input), time, tick: this.#tick };
    }
  }

  /**
   * Takes note of a snapshot, and returns the inputs that it acks.
   * @param {{tick: number, ack: number}} snapshot
   * @param {number} time
   */
  acknowledge({ tick, ack }, time) {
    const acked = this.pending.filter(({ sent }) => sent && sent.seq <= ack);
    this.pending.splice(0, acked.length);
    const earned = Math.min(this.#credit + tick - this.#tick, this.#bank);
    this.#credit = Math.max(earned - acked.length, 0);
    this.#tick = tick;

    const last = acked.at(-1);
    if (last?.sent) {
      const ease = Number.isNaN(this.#meanLead) ? 1 : EASE;
      this.ping += (time - last.sent.time - this.ping) * ease;
      this.#roundTrip += (tick - last.sent.tick - this.#roundTrip) * ease;
      this.#learnLead(tick - last.beat);
    }
    this.flush(time);
    return acked;
  }

  /**
   * Jitter must not move the lead to and fro, since each change shifts a dash that is under way.
   * @param {number} lead
   */
  #learnLead(lead) {
    const error = lead - this.#meanLead;
    this.#meanLead = Math.abs(error) <= this.#bank / 2 ? this.#meanLead + error * EASE : lead;
    if (Math.abs(this.#meanLead - this.lead) > 0.75) this.lead = Math.round(this.#meanLead);
  }
}
