import { follow, toGround } from "../camera.js";
import { context } from "../dom.js";
import { inverse, isOverhead } from "../lens.js";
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
   * @param {import("../../sdk/index.js").MapArt["pixels"]} [pixels] Those of the map's own art.
   */
  begin(centre, view, now, pixels) {
    const { ctx } = this;
    const { canvas } = ctx;
    this.#ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const width = Math.max(Math.round(innerWidth * this.#ratio), 1);
    const height = Math.max(Math.round(innerHeight * this.#ratio), 1);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });

    const { scale, matrix } = (this.camera = follow(centre, canvas, view, this.#ratio, pixels));
    ctx.setTransform(...matrix);
    ctx.lineJoin = ctx.lineCap = "round";
    this.pixel = this.#ratio / scale;
    this.now = now;
  }

  /**
   * From CSS pixels on the screen to tiles on the map.
   * @param {{x: number, y: number}} point
   */
  toMap({ x, y }) {
    return toGround(this.camera, { x: x * this.#ratio, y: y * this.#ratio });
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
   * Draws what stands at a point, and so is not slanted with the ground. Places near that point
   * are taken as if the ground were seen from straight above.
   * @param {{x: number, y: number}} foot
   * @param {() => void} draw
   */
  upright({ x, y }, draw) {
    const { ctx, camera } = this;
    if (isOverhead(camera.lens)) return draw();
    ctx.save();
    ctx.transform(...inverse(camera.lens), x, y);
    ctx.translate(-x, -y);
    draw();
    return ctx.restore();
  }

  /**
   * Draws on a clear sheet, and lays that over the picture.
   * @param {CanvasRenderingContext2D} sheet
   * @param {() => void} draw
   */
  through(sheet, draw) {
    const [{ ctx }, { width, height }] = [this, this.camera.screen];
    if (sheet.canvas.width !== width || sheet.canvas.height !== height)
      Object.assign(sheet.canvas, { width, height });
    sheet.resetTransform();
    sheet.clearRect(0, 0, width, height);
    sheet.setTransform(...this.camera.matrix);
    sheet.lineJoin = sheet.lineCap = "round";
    this.ctx = sheet;
    try {
      draw();
    } finally {
      this.ctx = ctx;
    }
    this.#stamp(sheet.canvas, 0, 0);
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
    const at = this.ctx.getTransform().transformPoint({ x, y });
    // Whole pixels keep it sharp.
    this.#stamp(bitmap, Math.round(at.x - bitmap.width / 2), Math.round(at.y - bitmap.height / 2));
  }

  /**
   * @param {HTMLCanvasElement} bitmap
   * @param {number} left In device pixels.
   * @param {number} top
   */
  #stamp(bitmap, left, top) {
    this.ctx.save();
    this.ctx.resetTransform();
    this.ctx.drawImage(bitmap, left, top);
    this.ctx.restore();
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
