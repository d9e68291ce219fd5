/** @import { Reader } from "./bytes.js" */
/** @import { OwnHero } from "./types.js" */
import { badFrame } from "./bytes.js";
import { UNITS_PER_TILE } from "./units.js";

const MAX_MAP_SIDE = 4096;

/** The own hero in the wire's units. It is sent only when walking it on would be wrong. */
export class OwnTrack {
  #x = 0;
  #y = 0;
  #step = 0;
  /** @type {[number, number] | null} */
  #boundFor;
  #strideX = 0;
  #strideY = 0;

  /** @param {Reader} record */
  constructor(record) {
    [this.#x, this.#y, this.#step] = [record.varint(), record.varint(), record.varint()];
    this.#boundFor = record.varint() === 1 ? [record.varint(), record.varint()] : null;
    [this.#strideX, this.#strideY] = [record.signed(), record.signed()];
  }

  /** @param {number} inputs How far the ack has risen. */
  walk(inputs) {
    this.#x += this.#strideX * inputs;
    this.#y += this.#strideY * inputs;
  }

  /** @returns {OwnHero} */
  describe() {
    const to = this.#boundFor;
    const boundFor = to && /** @type {[number, number]} */ (to.map(tiles));
    return { x: tiles(this.#x), y: tiles(this.#y), step: tiles(this.#step), boundFor };
  }
}

/** @param {number} units */
function tiles(units) {
  if (units < 0 || units > MAX_MAP_SIDE * UNITS_PER_TILE) throw badFrame("a hero on no map");
  return units / UNITS_PER_TILE;
}
