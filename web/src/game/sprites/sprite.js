/** @import { SpriteFrame, SpriteSheet } from "../../sdk/index.js" */
/** @import { Pen } from "../art/pen.js" */
import { blank } from "../art/bitmaps.js";
import { loader, loadImage, loadJson } from "../assets.js";
import { Animations } from "./animation.js";

/** Milliseconds for which nothing is drawn while a sprite loads, so that its stand-in does not flash. */
const PATIENCE = 500;
/** A sprite has the pixels of the map's art, unless it would then be this much too small or large. */
const [SMALLEST, LARGEST] = [0.4, 4];
/** From art's own way of pointing to the right, in quarter turns. */
const TURNS = { right: 0, up: 1, left: 2, down: 3, none: 0 };

/** A game's own picture of something. */
export class Sprite {
  /**
   * @param {SpriteSheet} sheet
   * @param {HTMLImageElement} image
   */
  constructor(sheet, image) {
    this.sheet = sheet;
    this.image = image;
    this.animations = new Animations(sheet);
  }

  /**
   * How large one of its pixels is, in tiles. It is a whole number of the screen's if it can be.
   * @param {Pen} pen
   * @param {number} width That of the thing which it shows, in tiles.
   */
  pixelFor({ camera: { zoom, scale } }, width) {
    const fitted = (width * scale) / this.sheet.frame[0];
    const matchesMap = zoom !== scale && zoom > SMALLEST * fitted && zoom < LARGEST * fitted;
    const wanted = (matchesMap ? zoom : fitted) * this.sheet.size;
    return (wanted > 1.5 && wanted !== zoom ? Math.round(wanted) : wanted) / scale;
  }

  /**
   * Draws a frame with its middle at the pen's origin.
   * @param {Pen} pen
   * @param {SpriteFrame} frame
   * @param {number} pixel The size of one of its pixels, in the pen's units.
   * @param {{isMirrored?: boolean, flash?: boolean}} [how]
   */
  draw({ ctx, sprites }, { area, offset }, pixel, { isMirrored, flash } = {}) {
    const [{ frame, image }, [, , width, height]] = [this.sheet, area];
    ctx.save();
    ctx.scale(isMirrored ? -pixel : pixel, pixel);
    ctx.translate(offset[0] - frame[0] / 2, offset[1] - frame[1] / 2);
    const { a, b, c, d, e, f } = ctx.getTransform();
    ctx.setTransform(a, b, c, d, Math.round(e), Math.round(f));
    ctx.imageSmoothingEnabled = Math.hypot(a, b) < 0.99;
    if (flash)
      ctx.drawImage(
        sprites.get(`flash ${image} ${area}`, () => this.#white(area)),
        0,
        0,
      );
    else ctx.drawImage(this.image, ...area, 0, 0, width, height);
    ctx.restore();
  }

  /**
   * Turns the pen so that the art points along an angle, unless it is art that is never turned.
   * @param {Pen} pen
   * @param {number} angle In radians.
   */
  point({ ctx }, angle) {
    const { faces } = this.sheet;
    if (faces !== "none") ctx.rotate(angle + (TURNS[faces] * Math.PI) / 2);
  }

  /** @param {SpriteFrame["area"]} area */
  #white(area) {
    const [, , width, height] = area;
    const ctx = blank(width, height);
    ctx.drawImage(this.image, ...area, 0, 0, width, height);
    ctx.globalCompositeOperation = "source-in";
    ctx.fillStyle = "#fff";
    ctx.fillRect(0, 0, width, height);
    return ctx.canvas;
  }
}

/** @type {(url: string) => Promise<Sprite>} */
export const loadSprite = loader(async (url) => {
  const sheet = /** @type {SpriteSheet} */ (await loadJson(url));
  return new Sprite(sheet, await loadImage(new URL(sheet.image, url).href));
});

/** A sprite that is on its way. If it never comes, the client's own art stands in. */
export class Pending {
  /** @type {Sprite | undefined} */
  sprite;
  #givesUpAt = performance.now() + PATIENCE;

  /** @param {string} url */
  constructor(url) {
    loadSprite(url).then(
      (sprite) => (this.sprite = sprite),
      () => (this.#givesUpAt = 0),
    );
  }

  /** Whether nothing else should be drawn in its place. */
  get isExpected() {
    return Boolean(this.sprite) || performance.now() < this.#givesUpAt;
  }
}
