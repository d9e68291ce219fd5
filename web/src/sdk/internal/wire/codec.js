// Frames of `pincer.v1`, apart from the snapshot, which only a replica can read.

/** @import { Ability } from "../../types.js" */
import { parseObject, pushVarint, Reader, zigzag } from "./bytes.js";
import { PincerError } from "../errors.js";
import { toAimSteps, toUnits } from "./units.js";

export const SUBPROTOCOL = "pincer.v1";

/** A frame's first byte. */
export const FrameType = Object.freeze({ INPUT: 0x01, SNAPSHOT: 0x02, JSON: 0x7b });

/** The server ends a connection for a larger one, so the SDK refuses first. */
const MAX_MESSAGE_BYTES = 4096;

/** @typedef {{type: string, [field: string]: any}} Message */
/** @typedef {Omit<import("../../messages.js").Input, "seq">} Input */

/** @param {Message} message */
export function encodeMessage(message) {
  // Half of a surrogate pair, as a careless cut leaves, is not text to the server.
  const text = JSON.stringify(message, (_, value) =>
    typeof value === "string" ? value.replace(/\p{Cs}/gu, "\ufffd") : value,
  );
  const frame = new TextEncoder().encode(text);
  if (frame.length > MAX_MESSAGE_BYTES) {
    throw new PincerError("too_large", `A message may have at most ${MAX_MESSAGE_BYTES} bytes.`);
  }
  return frame;
}

/**
 * @param {Uint8Array} frame
 * @returns {Message}
 */
export const decodeMessage = (frame) => parseObject(new Reader(frame).text(frame.length));

/**
 * @param {number} seq
 * @param {Input} input
 * @param {Ability[]} abilities The welcome's list.
 */
export function encodeInput(
  seq,
  { move = [0, 0], aim, use, at, target, buttons, seen },
  abilities,
) {
  const ability = abilities.findIndex(({ name }) => name === use);
  if (use !== undefined && ability < 0) throw new RangeError(`The game has no ability "${use}".`);

  // In the order of their bits in the mask.
  const optional = [
    aim === undefined ? [] : [toAimSteps(aim)],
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

/** @param {number} tiles */
const signedUnits = (tiles) => zigzag(toUnits(tiles));
