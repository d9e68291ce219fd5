import { follow } from "../camera.js";
import { context } from "../dom.js";
import { Bitmaps, blank } from "./bitmaps.js";
import { INK } from "./palette.js";

export const TAU = 2 * Math.PI;

/** Past this, more pixels cost frames and show nothing new. */
const MAX_PIXEL_RATIO = 2;
const SPRITE_PIXELS = 16e6;

/** The canvas, set up so that one unit is one tile of the map. */
export class Pen {
  camera = follow({ x: 0, y: 0 }, { width: 1, height: 1 }, 1);
  sprites = new Bitmaps(SPRITE_PIXELS);
  /** The frame's time, in milliseconds. */
  now = 0;
  /** One CSS pixel, in tiles. */
  pixel = 1;
  #ratio = 1;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.ctx = context(canvas, { alpha: false });
  }

  /**
   * Starts a frame.
   * @param {{x: number, y: number}} centre
   * @param {number} view
   * @param {number} now
   */
  begin(centre, view, now) {
    const { ctx } = this;
    const { canvas } = ctx;
    this.#ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const width = Math.max(Math.round(innerWidth * this.#ratio), 1);
    const height = Math.max(Math.round(innerHeight * this.#ratio), 1);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });

    const { scale, left, top } = (this.camera = follow(centre, canvas, view, this.#ratio));
    ctx.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
    ctx.lineJoin = ctx.lineCap = "round";
    this.pixel = this.#ratio / scale;
    this.now = now;
  }

  /**
   * From CSS pixels on the screen to tiles on the map.
   * @param {{x: number, y: number}} point
   */
  toMap({ x, y }) {
    return { x: this.camera.left + x * this.pixel, y: this.camera.top + y * this.pixel };
  }

  /**
   * Draws with the origin at a point, and puts every setting back afterwards.
   * @param {{x: number, y: number}} origin
   * @param {(ctx: CanvasRenderingContext2D) => void} draw
   */
  at({ x, y }, draw) {
    this.ctx.save();
    this.ctx.translate(x, y);
    draw(this.ctx);
    this.ctx.restore();
  }

  /**
   * Writes one outlined line, centred on a point.
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {number} size In CSS pixels.
   * @param {string} color
   */
  write(text, x, y, size, color) {
    const height = Math.round(size * this.#ratio);
    const bitmap = this.sprites.get(`text ${height} ${color} ${text}`, () => {
      const font = `700 ${height}px system-ui, sans-serif`;
      this.ctx.font = font;
      const ctx = blank(this.ctx.measureText(text).width + height, height * 1.8);
      const middle = /** @type {const} */ ([ctx.canvas.width / 2, ctx.canvas.height / 2]);
      ctx.font = font;
      ctx.textAlign = "center";
      ctx.textBaseline = "middle";
      ctx.lineWidth = height / 3.5;
      ctx.strokeStyle = INK;
      ctx.strokeText(text, ...middle);
      ctx.fillStyle = color;
      ctx.fillText(text, ...middle);
      return ctx.canvas;
    });
    // Whole pixels keep it sharp.
    const { scale } = this.camera;
    const left = Math.round(x * scale - bitmap.width / 2) / scale;
    const top = Math.round(y * scale - bitmap.height / 2) / scale;
    this.ctx.drawImage(bitmap, left, top, bitmap.width / scale, bitmap.height / scale);
  }
}

/**
 * Begins a path that is one ellipse.
 * @param {CanvasRenderingContext2D} ctx
 * @param {number} x
 * @param {number} y
 * @param {number} across Its horizontal radius.
 * @param {number} down Its vertical radius.
 */
export function ellipse(ctx, x, y, across, down = across) {
  ctx.beginPath();
  ctx.ellipse(x, y, across, down, 0, 0, TAU);
}

/**
 * Fills an ellipse.
 * @param {CanvasRenderingContext2D} ctx
 * @param {string} color
 * @param {[x: number, y: number, across: number, down?: number]} shape
 */
export function blot(ctx, color, ...shape) {
  ellipse(ctx, ...shape);
  ctx.fillStyle = color;
  ctx.fill();
}

/**
 * Fills a rectangle.
 * @param {CanvasRenderingContext2D} ctx
 * @param {string} color
 * @param {[x: number, y: number, width: number, height: number]} box
 */
export function block(ctx, color, ...box) {
  ctx.fillStyle = color;
  ctx.fillRect(...box);
}

/**
 * Adds a pool of light. It is too slow to draw on every frame.
 * @param {CanvasRenderingContext2D} ctx
 * @param {number} x
 * @param {number} y
 * @param {number} reach
 * @param {string} color
 * @param {number} strength From 0 to 1.
 */
export function glow(ctx, x, y, reach, color, strength) {
  const light = ctx.createRadialGradient(x, y, 0, x, y, reach);
  light.addColorStop(0, color);
  light.addColorStop(1, "#000");
  ctx.save();
  ctx.globalCompositeOperation = "lighter";
  ctx.globalAlpha = strength / 2;
  ctx.fillStyle = light;
  // A second, smaller pool makes it fall off faster near the middle.
  for (const size of [1, 0.5]) {
    ctx.transform(size, 0, 0, size, x * (1 - size), y * (1 - size));
    ctx.fillRect(x - reach, y - reach, 2 * reach, 2 * reach);
  }
  ctx.restore();
}
