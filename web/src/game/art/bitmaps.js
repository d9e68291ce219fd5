import { context } from "../dom.js";

/** Pictures that are painted once and copied many times. The longest unused go first. */
export class Bitmaps {
  /** @type {Map<string, HTMLCanvasElement>} */
  #kept = new Map();
  #pixels = 0;

  /** @param {number} budget How many pixels to keep. */
  constructor(budget) {
    this.budget = budget;
  }

  /**
   * @param {string} key
   * @param {() => HTMLCanvasElement} paint
   */
  get(key, paint) {
    const bitmap = this.#kept.get(key) ?? paint();
    if (!this.#kept.delete(key)) {
      this.#pixels += bitmap.width * bitmap.height;
      if (this.#pixels > this.budget) this.discard(() => this.#pixels > this.budget);
    }
    this.#kept.set(key, bitmap);
    return bitmap;
  }

  /** @param {(key: string) => boolean} isStale */
  discard(isStale) {
    for (const [key, { width, height }] of this.#kept) {
      if (!isStale(key)) continue;
      this.#kept.delete(key);
      this.#pixels -= width * height;
    }
  }
}

/**
 * A new canvas to paint on.
 * @param {number} width
 * @param {number} height
 * @param {CanvasRenderingContext2DSettings} [settings]
 */
export function blank(width, height, settings) {
  const canvas = document.createElement("canvas");
  canvas.width = Math.max(Math.ceil(width), 1);
  canvas.height = Math.max(Math.ceil(height), 1);
  const ctx = context(canvas, settings);
  ctx.lineJoin = ctx.lineCap = "round";
  return ctx;
}
