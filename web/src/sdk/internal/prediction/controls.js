/** @import { Gait } from "./movement.js" */
/** @import { Controls } from "../../types.js" */
import { UNITS_PER_TILE } from "../wire/units.js";
import { atMost, fromTiles } from "./vector.js";

/** Milliseconds for which a short press waits for its ability to be ready. */
const PATIENCE = 300;
/** Inputs' worth of changes to the buttons that may wait. Past it, presses run together. */
const MAX_FLIPS = 32;

/** @param {Controls["use"]} use */
export const abilitiesIn = (use) => (typeof use === "string" ? [use] : (use ?? []));

/** @param {number} value */
const finite = (value) => (Number.isFinite(value) ? value : 0);

/**
 * Gathers controls, which change at any moment, into one input a tick.
 *
 * A move counts for the share of the tick for which it was held. So the hero can be drawn setting
 * off or stopping at once, and the input that follows takes it exactly as far as was drawn.
 */
export class HeldControls {
  /** @type {Controls} */
  held = {};
  #move = { x: 0, y: 0, speed: 0 };
  /** The last direction that was held. */
  #heading = { x: 0, y: 0 };
  /** The moves of this tick so far, each by its share. */
  #sum = { x: 0, y: 0, speed: 0 };
  #hasSetOff = false;
  /**
   * The buttons that change in each input to come. One can change only once in an input.
   * @type {number[]}
   */
  #flips = [];
  /**
   * The abilities that were pressed and are yet to begin, each with the time left to it.
   * @type {Map<string, number>}
   */
  #presses = new Map();

  /** @param {Controls} changes */
  set(changes) {
    const before = abilitiesIn(this.held.use);
    const use = abilitiesIn("use" in changes ? changes.use : before);
    for (const name of use) if (!before.includes(name)) this.#presses.set(name, PATIENCE);
    if ("buttons" in changes) this.#flip((this.held.buttons ?? 0) ^ (changes.buttons ?? 0));
    this.held = { ...this.held, ...changes, use: [...use] };
    if (!("move" in changes)) return;

    const [x, y] = [finite(changes.move?.[0] ?? 0), finite(changes.move?.[1] ?? 0)];
    const size = Math.hypot(x, y);
    const speed = Math.min(size, 1);
    if (size > 0) {
      this.#heading = { x: x / size, y: y / size };
      this.#hasSetOff ||= this.#move.speed === 0;
    }
    this.#move = { x: this.#heading.x * speed, y: this.#heading.y * speed, speed };
  }

  release() {
    this.set({ move: null, aim: null, at: null, target: null, use: null, buttons: null });
    this.forgetPresses();
  }

  /** Drops what was pressed and is yet to be sent. What is still held stays. */
  forgetPresses() {
    this.#flips = [];
    this.endTick(Infinity, true, undefined);
  }

  /** @param {number} share Of a tick, which has passed with the controls as they are. */
  pass(share) {
    this.#sum = this.#after(share);
  }

  /**
   * This tick's move, if nothing changes in the share of it that is left.
   * @param {Gait} gait
   * @param {number} share
   */
  move(gait, share) {
    const mean = this.#after(share);
    // The mean of two directions is a third, which only a free gait can take, and a step between
    // tiles is taken whole or not at all.
    const onTiles = this.#move.speed || Number(this.#hasSetOff);
    const speed = gait === "four_way" ? mean.speed : onTiles;
    const { x, y } = this.#heading;
    const move = gait === "free" ? fromTiles(mean.x, mean.y) : fromTiles(x * speed, y * speed);
    return atMost(move, UNITS_PER_TILE);
  }

  /** The abilities that are asked for, the most wanted first. */
  get wanted() {
    return [...this.#presses.keys(), ...abilitiesIn(this.held.use)];
  }

  /** Those of this tick's input: what is held, with the changes of later inputs undone. */
  get buttons() {
    return this.#flips.slice(1).reduce((mask, flip) => mask ^ flip, this.held.buttons ?? 0) >>> 0;
  }

  /**
   * Starts the next tick.
   * @param {number} period Its milliseconds.
   * @param {boolean} wasTaken Whether the last one's input goes to the server.
   * @param {string | undefined} begun The ability that it began.
   */
  endTick(period, wasTaken, begun) {
    this.#sum = { x: 0, y: 0, speed: 0 };
    if (wasTaken) [this.#hasSetOff, this.#flips] = [false, this.#flips.slice(1)];
    for (const [name, left] of this.#presses) {
      if (name === begun || left <= period) this.#presses.delete(name);
      else this.#presses.set(name, left - period);
    }
  }

  /** @param {number} buttons That have changed. */
  #flip(buttons) {
    const flips = this.#flips;
    const last = flips.pop() ?? 0;
    if (last & buttons && flips.length < MAX_FLIPS - 1) flips.push(last, buttons);
    else flips.push(last ^ buttons);
  }

  /** @param {number} share */
  #after(share) {
    const [sum, move] = [this.#sum, this.#move];
    return {
      x: sum.x + move.x * share,
      y: sum.y + move.y * share,
      speed: sum.speed + move.speed * share,
    };
  }
}
