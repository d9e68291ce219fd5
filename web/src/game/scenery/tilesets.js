/** @import { ArtLayer, ArtSprite, MapArt } from "../../sdk/index.js" */
import { frameAt } from "../../sdk/art.js";
import { blank } from "../art/bitmaps.js";
import { loadImage } from "../assets.js";

/** The images of a map's art, and the drawing of one tile from them. */
export class Tilesets {
  #images;
  #bitmaps;
  /**
   * By index and tint.
   * @type {Map<string, CanvasImageSource>}
   */
  #dyed = new Map();

  /**
   * Rejects if an image cannot be fetched or decoded.
   * @param {MapArt["images"]} images
   */
  static async load(images) {
    // Editors show the colours that are stored, and a transparent colour must be found exactly.
    const decoded = images.map(async ({ url }) =>
      createImageBitmap(await loadImage(url), { colorSpaceConversion: "none" }),
    );
    return new Tilesets(images, await Promise.all(decoded));
  }

  /**
   * @param {MapArt["images"]} images
   * @param {ImageBitmap[]} bitmaps
   */
  constructor(images, bitmaps) {
    this.#images = images;
    this.#bitmaps = bitmaps;
  }

  /**
   * @param {CanvasRenderingContext2D} ctx In the art's pixels.
   * @param {ArtLayer} layer
   * @param {ArtSprite} sprite
   * @param {number} now
   */
  draw(ctx, layer, { tile, x, y }, now) {
    const frame = tile.frames[frameAt(tile, now)];
    const image = frame && this.#image(frame.image, layer.tint);
    if (!image) return;
    const { centre, size, box, rotation = 0, opacity = 1 } = tile;
    const [width, height] = [Math.abs(size[0]), Math.abs(size[1])];
    // Its corner goes on a whole pixel, so that none is blended with the next tile's.
    const [left, top] = [x + box[0], y + box[1]].map(rotation % 90 ? Number : Math.round);
    const corner = /** @type {[number, number]} */ ([left, top]);
    ctx.globalAlpha = layer.opacity * opacity;
    if (!rotation && size[0] > 0 && size[1] > 0) {
      ctx.drawImage(image, ...frame.source, ...corner, width, height);
      return;
    }
    ctx.save();
    ctx.translate(corner[0] - box[0] + centre[0], corner[1] - box[1] + centre[1]);
    ctx.rotate((rotation * Math.PI) / 180);
    ctx.scale(Math.sign(size[0]), Math.sign(size[1]));
    ctx.drawImage(image, ...frame.source, -width / 2, -height / 2, width, height);
    ctx.restore();
  }

  /**
   * @param {number} index
   * @param {string | undefined} tint
   */
  #image(index, tint) {
    const [bitmap, transparent] = [this.#bitmaps[index], this.#images[index]?.transparent];
    if (!bitmap || !(tint || transparent)) return bitmap;
    const key = `${index} ${tint}`;
    if (!this.#dyed.has(key)) this.#dyed.set(key, dye(bitmap, transparent, tint));
    return this.#dyed.get(key);
  }
}

/**
 * A copy of an image, without one colour and multiplied by another.
 * @param {ImageBitmap} bitmap
 * @param {string | undefined} transparent
 * @param {string} [tint]
 */
function dye(bitmap, transparent, tint = "#ffffff") {
  const ctx = blank(bitmap.width, bitmap.height);
  ctx.drawImage(bitmap, 0, 0);
  const picture = ctx.getImageData(0, 0, bitmap.width, bitmap.height);
  const pixels = new DataView(picture.data.buffer);
  const [key, by] = [parseInt(transparent?.slice(1) ?? "", 16), parseInt(tint.slice(1), 16)];
  for (let at = 0; at < pixels.byteLength; at += 4) {
    if (pixels.getUint32(at) >>> 8 === key) pixels.setUint32(at, 0);
    for (let part = 0; part < 3; part++)
      picture.data[at + part] =
        (pixels.getUint8(at + part) * ((by >> (16 - 8 * part)) & 255)) / 255;
  }
  ctx.putImageData(picture, 0, 0);
  return ctx.canvas;
}
