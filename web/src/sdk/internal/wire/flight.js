/** @import { Reader } from "./bytes.js" */
/** @import { Bolt, Welcome } from "../../types.js" */
import { nameAt } from "./describe.js";
import { UNITS_PER_TILE } from "./units.js";

/** A bolt's whole path. The server sends it once, and the client works out the rest. */
export class Flight {
  /**
   * @param {Reader} record
   * @param {number} tick That of the snapshot which holds the record.
   */
  constructor(record, tick) {
    const tiles = () => record.signed() / UNITS_PER_TILE;
    this.id = record.varint();
    this.by = record.varint();
    this.ability = record.varint();
    this.launched = tick - record.varint();
    this.lands = this.launched + record.varint();
    this.start = { x: tiles(), y: tiles() };
    this.step = { x: tiles(), y: tiles() };
  }

  /**
   * @param {number} tick
   * @param {Welcome} welcome
   * @returns {Bolt}
   */
  at(tick, { abilities, tick_rate }) {
    const { id, by, start, step } = this;
    const age = tick - this.launched;
    return {
      id,
      by,
      ability: nameAt(abilities, this.ability),
      x: start.x + step.x * age,
      y: start.y + step.y * age,
      velocity: [step.x * tick_rate, step.y * tick_rate],
    };
  }
}
