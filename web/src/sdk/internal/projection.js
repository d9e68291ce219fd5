/** @import { Point } from "../types.js" */

/**
 * Converts between the world, in tiles, and a screen, in pixels.
 * @typedef {object} Projection
 * @property {(point: Point & {z?: number}) => Point} toScreen `z` lifts it up the screen.
 * @property {(pixel: Point) => Point} toWorld The point of the ground under a pixel.
 * @property {(x: number, y: number) => [number, number]} move The `move` that goes this way on
 *   the screen, such as that of a stick or the arrow keys. Its length is kept, up to 1.
 * @property {(facing: number) => number} rotation A direction in the world, in degrees, as
 *   radians on the screen, from its +x toward its +y.
 */

/**
 * @param {object} layout
 * @param {number | readonly [number, number]} layout.tileSize A tile's pixels, or its width and
 *   height. An isometric tile that is given one number is half as high as it is wide.
 * @param {Point} [layout.origin] The pixel at which the world's (0, 0) is drawn.
 * @param {boolean} [layout.yUp] Whether the screen's y grows upward, as in Cocos.
 * @param {boolean} [layout.isometric] Diamonds as in Tiled: +x runs down to the right.
 * @returns {Projection}
 */
export function projection({ tileSize, origin = { x: 0, y: 0 }, yUp = false, isometric = false }) {
  const [width, height] =
    typeof tileSize === "number" ? [tileSize, isometric ? tileSize / 2 : tileSize] : tileSize;
  if (!(width > 0 && height > 0)) throw new RangeError("tileSize must be above 0.");
  const down = yUp ? -height : height;

  /** @type {(x: number, y: number) => Point} */
  const toPixels = (x, y) =>
    isometric
      ? { x: ((x - y) * width) / 2, y: ((x + y) * down) / 2 }
      : { x: x * width, y: y * down };
  /** @type {(x: number, y: number) => Point} */
  const toTiles = (x, y) =>
    isometric
      ? { x: y / down + x / width, y: y / down - x / width }
      : { x: x / width, y: y / down };

  return {
    toScreen({ x, y, z = 0 }) {
      const offset = toPixels(x, y);
      return { x: origin.x + offset.x, y: origin.y + offset.y - z * down };
    },
    toWorld: ({ x, y }) => toTiles(x - origin.x, y - origin.y),
    move(x, y) {
      const way = toTiles(x, y);
      const scale = Math.min(Math.hypot(x, y), 1) / (Math.hypot(way.x, way.y) || 1);
      return [way.x * scale, way.y * scale];
    },
    rotation(facing) {
      const radians = (facing * Math.PI) / 180;
      const { x, y } = toPixels(Math.cos(radians), Math.sin(radians));
      return Math.atan2(y, x);
    },
  };
}
