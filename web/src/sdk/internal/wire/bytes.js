// Varints, signed numbers and records.

import { badFrame } from "../errors.js";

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

/** @param {string} text */
export function parseObject(text) {
  try {
    if (text[0] === "{") return JSON.parse(text);
  } catch (cause) {
    throw badFrame(cause);
  }
  throw badFrame();
}

/** Reads a range of a frame, and throws `bad_frame` rather than pass its end. */
export class Reader {
  #bytes;
  #at;
  #end;

  /** @param {Uint8Array} bytes */
  constructor(bytes, start = 0, end = bytes.length) {
    this.#bytes = bytes;
    this.#at = start;
    this.#end = end;
  }

  get remaining() {
    return this.#end - this.#at;
  }

  byte() {
    return /** @type {number} */ (this.#bytes[this.#skip(1)]);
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

  /** @param {number} length */
  text(length) {
    return utf8.decode(this.#bytes.subarray(this.#skip(length), this.#at));
  }

  /**
   * A length, and a JSON object of that many bytes.
   * @returns {Record<string, any>}
   */
  object() {
    return parseObject(this.text(this.varint()));
  }

  /**
   * A mask, and a varint for each bit that is set: gives each bit's place and its value.
   * @returns {Generator<[number, number]>}
   */
  *masked() {
    for (let rest = this.varint(), bit = 0; rest !== 0; rest >>>= 1, bit++) {
      if (rest & 1) yield [bit, this.varint()];
    }
  }

  /**
   * The next `length` bytes, as a reader of their own.
   * @param {number} length
   */
  take(length) {
    return new Reader(this.#bytes, this.#skip(length), this.#at);
  }

  /**
   * The tag and the bytes of each record, up to the end.
   * @returns {Generator<[number, Reader]>}
   */
  *records() {
    while (this.remaining > 0) yield [this.varint(), this.take(this.varint())];
  }

  /** @param {number} length */
  #skip(length) {
    if (length > this.remaining) throw badFrame();
    this.#at += length;
    return this.#at - length;
  }
}
