/** @import { Reader } from "./bytes.js" */
/** @import { Motion, Rush } from "../prediction/movement.js" */
import { badFrame } from "../errors.js";
import { MAX_MAP_SIDE } from "../limits.js";
import { UNITS_PER_TILE } from "./units.js";
import { vector } from "../prediction/vector.js";

/**
 * The exact state of the player's own hero, in units.
 * @typedef {object} Drive
 * @property {number} step How far one input moves it now.
 * @property {Rush | null} rush
 * @property {number[]} readyAt For each of its abilities, the first tick in which it can begin.
 * @property {Mana} mana
 * @typedef {Motion & Drive & Outlook} OwnHero
 */

/**
 * In thousandths but for `max`, and as of the tick `since`.
 * @typedef {{amount: number, since: number, max: number, regen: number}} Mana
 */

/**
 * What is settled of the hero's next ticks. A tick of 0 means that there is no such thing.
 * @typedef {object} Outlook
 * @property {number} stunEnds The first tick in which it can act again.
 * @property {number} channelEnds The last tick of its channel.
 * @property {[from: number, step: number][]} paces The coming changes of its step, in order.
 */

/** The own hero's walk. It is sent only when walking it on would be wrong. */
export class OwnTrack {
  #x;
  #y;
  #step;
  #boundFor;
  #stride;

  /** @param {Reader} record */
  constructor(record) {
    const units = () => onAMap(record.varint());
    this.#x = units();
    this.#y = units();
    this.#step = units();
    this.#boundFor = units() === 1 ? vector(units(), units()) : null;
    this.#stride = vector(record.signed(), record.signed());
  }

  /** @param {number} inputs How far the ack has risen. */
  walk(inputs) {
    this.#x += this.#stride.x * inputs;
    this.#y += this.#stride.y * inputs;
  }

  describe() {
    const at = vector(onAMap(this.#x), onAMap(this.#y));
    return { at, boundFor: this.#boundFor, step: this.#step };
  }
}

/**
 * @param {Reader} record
 * @returns {Rush}
 */
export function readRush(record) {
  const left = vector(record.signed(), record.signed());
  onAMap(Math.max(Math.abs(left.x), Math.abs(left.y)));
  return { left, ticks: record.varint() };
}

/** @type {(record: Reader) => Mana} */
export const readMana = (record) => ({
  amount: record.varint(),
  since: record.varint(),
  max: record.varint(),
  regen: record.varint(),
});

/** @type {(record: Reader) => Outlook} */
export const readOutlook = (record) => ({
  stunEnds: record.varint(),
  channelEnds: record.varint(),
  paces: record.list(() => [record.varint(), onAMap(record.varint())]),
});

/** @param {number} units */
function onAMap(units) {
  if (units < 0 || units > MAX_MAP_SIDE * UNITS_PER_TILE) throw badFrame();
  return units;
}
