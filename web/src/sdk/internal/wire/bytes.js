// Varints, signed numbers and records.

import { badFrame } from "../errors.js";
import { JSON_FRAME } from "./tags.js";

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** @param {number} signed */
export const zigzag = (signed) => ((signed << 1) ^ (signed >> 31)) >>> 0;

/** @param {number} varint */
export const unzigzag = (varint) => (varint >>> 1) ^ -(varint & 1);

/**
 * @param {number[]} bytes
 * @param {number} value
 */
export function pushVarint(bytes, value) {
  let rest = value >>> 0;
  for (; rest > 0x7f; rest >>>= 7) bytes.push((rest & 0x7f) | 0x80);
  bytes.push(rest);
}

/**
 * @param {Uint8Array} bytes
 * @returns {any}
 */
export function parseObject(bytes) {
  try {
    if (bytes[0] === JSON_FRAME) return JSON.parse(utf8.decode(bytes));
  } catch (cause) {
    throw badFrame(cause);
  }
  throw badFrame();
}

/** Reads a part of a frame, and throws `bad_frame` rather than pass its end. */
export class Reader {
  #bytes;
  #at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  get remaining() {
    return this.#bytes.length - this.#at;
  }

  byte() {
    const byte = this.#bytes[this.#at++];
    if (byte === undefined) throw badFrame();
    return byte;
  }

  varint() {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.byte();
      // At most 32 bits.
      if (shift === 28 && byte > 0x0f) throw badFrame();
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value >>> 0;
    }
  }

  signed() {
    return unzigzag(this.varint());
  }

  /** Four bytes, lowest first. */
  word() {
    return (this.byte() | (this.byte() << 8) | (this.byte() << 16) | (this.byte() << 24)) >>> 0;
  }

  /** A length, and that many bytes of UTF-8. */
  text() {
    return utf8.decode(this.#slice(this.varint()));
  }

  /** A length, and a JSON object of that many bytes. */
  object() {
    return parseObject(this.#slice(this.varint()));
  }

  /**
   * A mask, and a varint for each bit that is set, which goes to that place in `values`. One that
   * has no place is from a later release.
   * @param {number[]} values
   */
  fieldList(values) {
    for (let rest = this.varint(), bit = 0; rest !== 0; rest >>>= 1, bit++) {
      if (!(rest & 1)) continue;
      const value = this.varint();
      if (bit < values.length) values[bit] = value;
    }
    return values;
  }

  /**
   * A count, and that many items.
   * @template Item
   * @param {() => Item} read
   */
  list(read) {
    const items = [];
    for (let left = this.varint(); left > 0; left--) items.push(read());
    return items;
  }

  /**
   * The next `length` bytes, as a reader of their own.
   * @param {number} length
   */
  take(length) {
    return new Reader(this.#slice(length));
  }

  /**
   * The tag and the bytes of each record, up to the end.
   * @returns {Generator<[number, Reader]>}
   */
  *records() {
    while (this.remaining > 0) yield [this.varint(), this.take(this.varint())];
  }

  /** @param {number} length */
  #slice(length) {
    if (length > this.remaining) throw badFrame();
    return this.#bytes.subarray(this.#at, (this.#at += length));
  }
}
