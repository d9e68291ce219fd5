// The frames that a client sends.

/** @import { Ability } from "../../types.js" */
import { PincerError } from "../errors.js";
import { MAX_JOIN_BYTES, MAX_MESSAGE_BYTES } from "../limits.js";
import { pushVarint, zigzag } from "./bytes.js";
import { INPUT_FRAME } from "./tags.js";
import { toAimSteps, toUnits } from "./units.js";

/** @typedef {{type: string, [field: string]: any}} Message */
/** @typedef {Omit<import("../../messages.js").Input, "seq">} Input */

/** @param {Message} message */
export function encodeMessage(message) {
  // Half of a surrogate pair, as a careless cut leaves, is not text to the server.
  const text = JSON.stringify(message, (_, value) =>
    typeof value === "string" ? value.replace(/\p{Cs}/gu, "\ufffd") : value,
  );
  const frame = new TextEncoder().encode(text);
  const most = message.type === "join" ? MAX_JOIN_BYTES : MAX_MESSAGE_BYTES;
  if (frame.length > most) {
    throw new PincerError("too_large", `A message may have at most ${most} bytes.`);
  }
  return frame;
}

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

  // In the order of their bits in the mask.
  const optional = [
    aim === undefined ? [] : [toAimSteps(aim)],
    ability < 0 ? [] : [ability],
    at === undefined ? [] : at.map(signedUnits),
    target === undefined ? [] : [target],
    buttons ? [buttons] : [],
    seen === undefined ? [] : [seen],
  ];
  const mask = optional.reduce((bits, field, bit) => (field.length ? bits | (1 << bit) : bits), 0);

  /** @type {number[]} */
  const bytes = [INPUT_FRAME];
  const rest = mask ? [mask, ...optional.flat()] : [];
  for (const value of [seq, ...move.map(signedUnits), ...rest]) pushVarint(bytes, value);
  return Uint8Array.from(bytes);
}

/** @param {number} tiles */
const signedUnits = (tiles) => zigzag(toUnits(tiles));
