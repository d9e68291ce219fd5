/** @import { ArtSprite, ArtTile, MapArt, Rect } from "../../sdk/index.js" */
/** @import { Tilesets } from "./tilesets.js" */
import { frameAt } from "../../sdk/art.js";
import { Bitmaps, blank } from "../art/bitmaps.js";

/** The side of a chunk, in the art's pixels. Art that is shrunk has larger ones. */
const [CHUNK, MAX_CHUNK] = [256, 2048];
/** Round a map that has no colour of its own. */
export const VOID = "#0b0c14";

/**
 * Where the art is on a canvas.
 * @typedef {object} Placement
 * @property {number} zoom The canvas's pixels to one of the art's.
 * @property {[x: number, y: number]} corner The whole pixel at which the art's origin is.
 */

/**
 * All of a map's layers as its editor shows them. They are painted in chunks at the art's own size,
 * which leaves no seams at any zoom, and only where they are seen, so the map's size costs nothing.
 */
export class Backdrop {
  #art;
  #tilesets;
  #shows;
  #chunks = new Bitmaps(0);
  /**
   * The animated tiles of each chunk, and the frames that it shows of them.
   * @type {WeakMap<HTMLCanvasElement, {tiles: ArtTile[], frames: string}>}
   */
  #animated = new WeakMap();

  /**
   * @param {MapArt} art
   * @param {Tilesets} tilesets
   * @param {(sprite: ArtSprite) => boolean} shows
   */
  constructor(art, tilesets, shows) {
    this.#art = art;
    this.#tilesets = tilesets;
    this.#shows = shows;
  }

  /** @param {(area: Rect) => boolean} isStale */
  repaint(isStale) {
    this.#chunks.discard((key) => isStale(JSON.parse(key).area));
  }

  /**
   * Covers a canvas.
   * @param {CanvasRenderingContext2D} ctx
   * @param {Placement} placement
   * @param {number} now
   */
  draw(ctx, { zoom, corner: [x, y] }, now) {
    const { width, height } = ctx.canvas;
    const side = Math.min(CHUNK * Math.ceil(1 / zoom), MAX_CHUNK);
    const [step, kept] = [side * zoom, Math.ceil(side * Math.min(zoom, 1))];
    this.#chunks.budget = (width / step + 4) * (height / step + 4) * kept ** 2;

    ctx.save();
    ctx.resetTransform();
    ctx.imageSmoothingEnabled = false;
    for (let row = Math.floor(-y / step); y + row * step < height; row++) {
      for (let column = Math.floor(-x / step); x + column * step < width; column++) {
        /** @type {Rect} */
        const area = [column * side, row * side, side, side];
        const chunk = this.#chunks.get(JSON.stringify({ area, kept }), () =>
          this.#paint(blank(kept, kept, { alpha: false }).canvas, area, now),
        );
        const shown = this.#animated.get(chunk);
        if (shown && shown.frames !== framesOf(shown.tiles, now)) this.#paint(chunk, area, now);
        const [left, top] = [Math.round(column * step), Math.round(row * step)];
        const [right, bottom] = [Math.round((column + 1) * step), Math.round((row + 1) * step)];
        ctx.drawImage(chunk, x + left, y + top, right - left, bottom - top);
      }
    }
    ctx.restore();
  }

  /**
   * @param {HTMLCanvasElement} chunk
   * @param {Rect} area
   * @param {number} now
   */
  #paint(chunk, area, now) {
    const [left, top, side] = area;
    const own = /** @type {CanvasRenderingContext2D} */ (chunk.getContext("2d"));
    const ctx = chunk.width === side ? own : blank(side, side, { alpha: false });
    ctx.setTransform(1, 0, 0, 1, -left, -top);
    ctx.imageSmoothingEnabled = false;
    ctx.globalAlpha = 1;
    ctx.fillStyle = this.#art.background ?? VOID;
    ctx.fillRect(...area);
    const animated = new Set();
    for (const layer of this.#art.layers) {
      // A sprite may move by half a pixel to lie on a whole one.
      for (const sprite of layer.sprites([left - 1, top - 1, side + 2, side + 2])) {
        if (!this.#shows(sprite)) continue;
        if (sprite.tile.frames.length > 1) animated.add(sprite.tile);
        this.#tilesets.draw(ctx, layer, sprite, now);
      }
    }
    if (ctx !== own) {
      own.imageSmoothingQuality = "high";
      own.drawImage(ctx.canvas, 0, 0, chunk.width, chunk.height);
    }
    const tiles = [...animated];
    if (tiles.length) this.#animated.set(chunk, { tiles, frames: framesOf(tiles, now) });
    return chunk;
  }
}

/**
 * @param {ArtTile[]} tiles
 * @param {number} now
 */
const framesOf = (tiles, now) => tiles.map((tile) => frameAt(tile, now)).join();
