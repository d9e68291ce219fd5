// Varints, signed numbers and records.

import { PincerError } from "./errors.js";

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** @param {number} signed */
export const zigzag = (signed) => ((signed << 1) ^ (signed >> 31)) >>> 0;

/** @param {number} varint */
export const unzigzag = (varint) => (varint >>> 1) ^ -(varint & 1);

/**
 * @param {string} what
 * @param {unknown} [cause]
 */
export const badFrame = (what, cause) =>
  new PincerError("bad_frame", `The server sent ${what}.`, { cause });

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
  if (!text.startsWith("{")) throw badFrame("something else in place of a JSON object");
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw badFrame("text that is not JSON", cause);
  }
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
      if (shift === 28 && byte > 0x0f) throw badFrame("a number of more than 32 bits");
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
    if (length > this.remaining) throw badFrame("a frame that is cut short");
    this.#at += length;
    return this.#at - length;
  }
}
