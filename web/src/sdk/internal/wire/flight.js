/** @import { Bolt, Welcome } from "../../types.js" */
/** @import { Reader } from "./bytes.js" */
import { nameAt } from "./describe.js";
import { UNITS_PER_TILE } from "./units.js";

/**
 * A bolt's whole path. The server sends it once, and the client works out the rest.
 * @typedef {object} Flight
 * @property {number} id
 * @property {number} lands The first tick in which it is gone.
 * @property {(tick: number) => Bolt} at
 */

/**
 * @param {Reader} record
 * @param {number} sentAt The tick of the snapshot that holds the record.
 * @param {Welcome} welcome
 * @returns {Flight}
 */
export function readFlight(record, sentAt, { abilities, tick_rate }) {
  const next = () => record.varint();
  const tiles = () => record.signed() / UNITS_PER_TILE;
  const [id, by, ability, age, ticks] = [next(), next(), nameAt(abilities, next()), next(), next()];
  const [x, y, stepX, stepY] = [tiles(), tiles(), tiles(), tiles()];
  const launched = sentAt - age;
  return {
    id,
    lands: launched + ticks,
    at: (tick) => ({
      id,
      by,
      ability,
      x: x + stepX * (tick - launched),
      y: y + stepY * (tick - launched),
      velocity: [stepX * tick_rate, stepY * tick_rate],
    }),
  };
}
