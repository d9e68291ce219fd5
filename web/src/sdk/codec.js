// Frames of `pincer.v1`, apart from the snapshot, which only a replica can read.

/** @import { Ability, Input } from "./types.js" */
import { badFrame, pushVarint, Reader, zigzag } from "./bytes.js";
import { AIM_STEPS, UNITS_PER_TILE } from "./units.js";

export const SUBPROTOCOL = "pincer.v1";

/** A frame's first byte. */
export const FrameType = Object.freeze({ INPUT: 0x01, SNAPSHOT: 0x02, JSON: 0x7b });

/** @param {{type: string, [field: string]: unknown}} message */
export function encodeMessage(message) {
  return new TextEncoder().encode(JSON.stringify(message));
}

/**
 * @param {Uint8Array} frame
 * @returns {{type?: unknown}}
 */
export function decodeMessage(frame) {
  try {
    return JSON.parse(new Reader(frame).text(frame.length));
  } catch {
    throw badFrame("a message that is not JSON");
  }
}

/**
 * @param {number} seq
 * @param {Input} input
 * @param {Ability[]} abilities The welcome's list.
 */
export function encodeInput(seq, { move, aim, use, at, target, buttons, seen }, abilities) {
  const ability = abilities.findIndex(({ name }) => name === use);
  if (use !== undefined && ability < 0) throw new RangeError(`The game has no ability "${use}".`);

  // In the order of their bits in the mask.
  const optional = [
    aim === undefined ? [] : [Math.round((aim / 360) * AIM_STEPS) & (AIM_STEPS - 1)],
    use === undefined ? [] : [ability],
    at === undefined ? [] : at.map(signedUnits),
    target === undefined ? [] : [target],
    buttons ? [buttons] : [],
    seen === undefined ? [] : [seen],
  ];
  const mask = optional.reduce((bits, field, bit) => (field.length ? bits | (1 << bit) : bits), 0);

  /** @type {number[]} */
  const bytes = [FrameType.INPUT];
  const rest = mask ? [mask, ...optional.flat()] : [];
  for (const value of [seq, ...move.map(signedUnits), ...rest]) pushVarint(bytes, value);
  return Uint8Array.from(bytes);
}

/**
 * Rounds as the server does: halves away from zero, and what is out of range to its end.
 * @param {number} tiles
 */
function signedUnits(tiles) {
  const size = Math.min(Math.round(Math.abs(tiles) * UNITS_PER_TILE), 2 ** 31 - 1);
  return zigzag(Math.sign(tiles) * size);
}
