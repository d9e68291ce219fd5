/** @import { ArtLayer, ArtSprite, GameMap, MapArt, Point, Rect } from "../../sdk/index.js" */
/** @import { Pen } from "../art/pen.js" */
/** @import { Camera } from "../camera.js" */
/** @import { Tilesets } from "./tilesets.js" */
import { projection } from "../../sdk/index.js";
import { blank } from "../art/bitmaps.js";
import { halfBox } from "../lens.js";
import { Backdrop } from "./backdrop.js";

/** Half a tile, less enough that a door's picture is not taken for that of the next door. */
const NEARLY_HALF = 0.49;

/**
 * Something that scenery may hide.
 * @typedef {object} Figure
 * @property {Point} at
 * @property {number} reach How far from there it draws, in tiles.
 * @property {number} depth How far down the canvas its feet are.
 * @property {() => void} draw
 */

/** @typedef {{layer: ArtLayer, sprite: ArtSprite, depth: number}} Cover */

/**
 * A map in its own art. The backdrop has every layer, exactly as the editor shows it. What stands in
 * front of a body is then cut out of that body, and so is never drawn twice or out of its order.
 */
export class Scenery {
  #map;
  #tilesets;
  #view;
  #backdrop;
  /** The layers that can hide a body, and those that have pictures of doors. */
  #covering;
  #withDoors;
  /** The longest side of anything that stands, in pixels. */
  #tallest;
  #sheet = blank(1, 1);
  /** @type {Set<string>} */
  #openDoors = new Set();

  /**
   * @param {GameMap} map
   * @param {MapArt} art
   * @param {Tilesets} tilesets
   */
  constructor(map, art, tilesets) {
    this.pixels = art.pixels;
    this.#map = map;
    this.#tilesets = tilesets;
    this.#view = projection({ pixels: art.pixels });
    this.#backdrop = new Backdrop(art, tilesets, (it) => !it.tile.door && !this.#isRazed(it));
    this.#covering = art.layers.filter(
      ({ above, tiles }) => above || tiles.some(({ feet }) => feet !== undefined),
    );
    this.#tallest = this.#covering
      .flatMap(({ tiles }) => tiles.filter(({ feet }) => feet !== undefined))
      .reduce((most, { box }) => Math.max(most, box[2], box[3]), 0);
    this.#withDoors = art.layers.filter(({ tiles }) => tiles.some(({ door }) => door));
  }

  /** @param {Rect} area In which the ground has changed. */
  repaint([left, top, width, height]) {
    if (!this.#tallest) return;
    const { x, y } = this.#view.toScreen({ x: left + width / 2, y: top + height / 2 });
    const [a, b, c, d] = this.pixels;
    const half = halfBox([a, b, c, d], width, height);
    const [across, down] = [half.x + this.#tallest, half.y + this.#tallest];
    this.#backdrop.repaint((it) => overlap(it, [x - across, y - down, 2 * across, 2 * down]));
  }

  /**
   * Draws the layers, and the pictures of the doors that are shut.
   * @param {Pen} pen
   * @param {import("../../sdk/index.js").Door[]} doors
   * @returns The doors that have no picture.
   */
  draw({ ctx, camera, now }, doors) {
    this.#backdrop.draw(ctx, camera, now);
    this.#openDoors = new Set(doors.flatMap((it) => (it.open ? `${it.column},${it.row}` : [])));
    /** @type {Rect[]} */
    const pictured = [];
    inPixels(ctx, camera, () => {
      for (const layer of this.#withDoors) {
        for (const sprite of layer.sprites(screenOf(camera))) {
          if (!sprite.tile.door) continue;
          pictured.push(sprite.tile.door);
          if (!this.#isOpen(sprite)) this.#tilesets.draw(ctx, layer, sprite, now);
        }
      }
    });
    return doors.filter(({ column, row }) => {
      const { x, y } = this.#map.centre(column, row);
      /** @type {Rect} */
      const tile = [x - NEARLY_HALF, y - NEARLY_HALF, 2 * NEARLY_HALF, 2 * NEARLY_HALF];
      return !pictured.some((area) => overlap(area, tile));
    });
  }

  /**
   * Draws figures behind whatever is in front of them.
   * @param {Pen} pen
   * @param {Figure[]} figures From the back to the front.
   */
  drawAmong(pen, figures) {
    const covers = this.#coversOf(figures, pen.camera);
    if (!covers.length) return figures.forEach(({ draw }) => draw());
    /** @param {Cover} cover */
    const cutOut = ({ layer, sprite }) =>
      inPixels(pen.ctx, pen.camera, () => {
        pen.ctx.globalCompositeOperation = "destination-out";
        this.#tilesets.draw(pen.ctx, layer, sprite, pen.now);
      });
    const cuts = covers.map((cover) => ({ depth: cover.depth, draw: () => cutOut(cover) }));
    const steps = [...cuts, ...figures].sort((a, b) => a.depth - b.depth || 0);
    return pen.through(this.#sheet, () => steps.forEach(({ draw }) => draw()));
  }

  /**
   * The sprites that are in front of a figure, and may overlap it.
   * @param {Figure[]} figures
   * @param {Camera} camera
   * @returns {Cover[]}
   */
  #coversOf(figures, camera) {
    if (!figures.length || !this.#covering.length) return [];
    const boxes = figures.map(({ at, reach, depth }) => {
      const [{ x, y }, half] = [this.#view.toScreen(at), (reach * camera.scale) / camera.zoom];
      return { box: /** @type {Rect} */ ([x - half, y - half, 2 * half, 2 * half]), depth };
    });
    const covers = [];
    for (const layer of this.#covering) {
      for (const sprite of layer.sprites(screenOf(camera))) {
        const { x, y, tile } = sprite;
        const feet = layer.above ? Infinity : y + (tile.feet ?? -Infinity);
        if (feet === -Infinity) continue;
        const depth = feet * camera.zoom + camera.corner[1];
        /** @type {Rect} */
        const box = [x + tile.box[0], y + tile.box[1], tile.box[2], tile.box[3]];
        const hides = boxes.some((figure) => figure.depth < depth && overlap(figure.box, box));
        if (hides && !this.#isOpen(sprite) && !this.#isRazed(sprite))
          covers.push({ layer, sprite, depth });
      }
    }
    return covers;
  }

  /** @param {ArtSprite} sprite */
  #isOpen({ tile: { door } }) {
    if (!door) return false;
    const [x, y, width, height] = door;
    return this.#openDoors.has(`${this.#map.tileAt(x + width / 2, y + height / 2)}`);
  }

  /**
   * Whether a wall or a tree stood on ground that a script has since changed.
   * @param {ArtSprite} sprite
   */
  #isRazed({ x, y, tile: { centre, feet } }) {
    if (feet === undefined) return false;
    const foot = this.#view.toWorld({ x: x + centre[0], y: y + (feet < 0 ? 0 : feet) - 1 });
    return this.#map.isChanged(...this.#map.tileAt(foot.x, foot.y));
  }
}

/**
 * Draws with the pen in the art's pixels.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Camera} camera
 * @param {() => void} draw
 */
function inPixels(ctx, { zoom, corner }, draw) {
  ctx.save();
  ctx.setTransform(zoom, 0, 0, zoom, ...corner);
  ctx.imageSmoothingEnabled = zoom < 1;
  draw();
  ctx.restore();
}

/**
 * What is in the picture, in the art's pixels.
 * @param {Camera} camera
 * @returns {Rect}
 */
const screenOf = ({ zoom, corner: [x, y], screen: { width, height } }) => [
  -x / zoom,
  -y / zoom,
  width / zoom,
  height / zoom,
];

/** @type {(one: Rect, other: Rect) => boolean} */
const overlap = (one, other) =>
  one[0] < other[0] + other[2] &&
  other[0] < one[0] + one[2] &&
  one[1] < other[1] + other[3] &&
  other[1] < one[1] + one[3];
