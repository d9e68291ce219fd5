/** @import { Point, Tiling } from "../types.js" */
import { TILINGS } from "./ground/tiling.js";
import { UNITS_PER_TILE } from "./wire/units.js";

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
 * It puts (x, y) at (a x + c y + e, b x + d y + f).
 * @typedef {readonly [a: number, b: number, c: number, d: number, e: number, f: number]} Matrix
 */

/**
 * @param {object} layout
 * @param {number | readonly [number, number]} [layout.tileSize] A tile's width in pixels, or its
 *   width and height. Given one number, a tile is regular, or if isometric half as high as wide.
 * @param {Tiling} [layout.tiling] The map's.
 * @param {Matrix} [layout.pixels] The map's, in place of `tileSize`, `tiling` and `isometric`.
 * @param {Point} [layout.origin] The pixel at which the map's corner is drawn.
 * @param {boolean} [layout.yUp] Whether the screen's y grows upward, as in Cocos.
 * @param {boolean} [layout.isometric] Diamonds as in Tiled: +x runs down to the right.
 * @returns {Projection}
 */
export function projection(layout) {
  const { origin = { x: 0, y: 0 }, yUp = false } = layout;
  const [a, b, c, d, e, f] = layout.pixels ?? matrixOf(layout);
  const [down, area] = [yUp ? -1 : 1, a * d - b * c];
  const [left, top] = [origin.x + e, origin.y + f * down];

  /** @type {(x: number, y: number) => Point} */
  const toPixels = (x, y) => ({ x: a * x + c * y, y: (b * x + d * y) * down });
  /** @type {(x: number, y: number) => Point} */
  const toTiles = (x, y) => ({
    x: (d * x - c * y * down) / area,
    y: (a * y * down - b * x) / area,
  });

  return {
    toScreen({ x, y, z = 0 }) {
      const offset = toPixels(x, y);
      return { x: left + offset.x, y: top + offset.y - z * (b + d) * down };
    },
    toWorld: ({ x, y }) => toTiles(x - left, y - top),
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

/**
 * @param {Parameters<typeof projection>[0]} layout
 * @returns {Matrix}
 */
function matrixOf({ tileSize = 0, tiling = "square", isometric }) {
  const corners = TILINGS.get(tiling)?.corners(0, 0);
  if (!corners) throw new RangeError(`There is no tiling "${tiling}".`);
  /** @param {number[]} parts */
  const span = (parts) => (Math.max(...parts) - Math.min(...parts)) / UNITS_PER_TILE;
  const [wide, high] = [span(corners.map(([x]) => x)), span(corners.map(([, y]) => y))];
  const [x, y] =
    typeof tileSize === "number"
      ? [tileSize / wide, tileSize / wide / (isometric ? 2 : 1)]
      : [tileSize[0] / wide, tileSize[1] / high];
  if (!(x > 0 && y > 0)) throw new RangeError("tileSize must be above 0.");
  return isometric ? [x / 2, y / 2, -x / 2, y / 2, 0, 0] : [x, 0, 0, y, 0, 0];
}
