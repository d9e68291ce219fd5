// A map's own art. Distances are the pixels of its editor.

/** @import { Rect } from "../types.js" */
/** @import { Matrix } from "./projection.js" */
/** @typedef {[x: number, y: number]} Pair */

/**
 * @typedef {object} MapArt
 * @property {Matrix} pixels From the ground to these pixels, for `projection`.
 * @property {Rect} bounds Of the map's tiles.
 * @property {string} [background] A colour such as `#203040`.
 * @property {ArtImage[]} images
 * @property {ArtLayer[]} layers The lowest first.
 */

/**
 * @typedef {object} ArtImage
 * @property {string} url
 * @property {string} [transparent] A colour of it that is not to be drawn.
 */

/**
 * @typedef {object} ArtLayer
 * @property {string} name
 * @property {number} opacity
 * @property {string} [tint] A colour to multiply it by.
 * @property {boolean} above Whether it covers every body.
 * @property {ArtTile[]} tiles The different ones that it has.
 * @property {(area: Rect) => ArtSprite[]} sprites Those that reach into an area, in the order of
 *   drawing. The time that this takes follows the area's size, and not the map's.
 */

/** @typedef {{tile: ArtTile, x: number, y: number}} ArtSprite A tile at a place. */

/**
 * @typedef {object} ArtTile
 * @property {ArtFrame[]} frames One, unless it is animated.
 * @property {Pair} centre From its place.
 * @property {Pair} size A side that is negative is flipped.
 * @property {number} [rotation] Degrees clockwise about its centre, after any flip.
 * @property {number} [opacity]
 * @property {number} [feet] How far below its place it stands, if it hides the bodies behind it.
 * @property {Rect} [door] The ground of the door that it shows while that is shut.
 * @property {Rect} box What it covers, from its place.
 */

/**
 * @typedef {object} ArtFrame
 * @property {number} image An index into `images`.
 * @property {Rect} source Its part of that image.
 * @property {number} [duration] In milliseconds.
 */

/**
 * @typedef {object} Grid
 * @property {Pair} size
 * @property {Pair} origin
 * @property {[Pair, Pair]} steps
 * @property {[Pair, Pair]} staggers
 * @property {[boolean, boolean]} backwards
 * @property {number[]} cells
 */

/**
 * As the server sends it.
 * @typedef {Omit<MapArt, "images" | "layers"> & {
 *   images: {asset: string, transparent?: string}[],
 *   tiles: Omit<ArtTile, "box">[],
 *   layers: (Omit<ArtLayer, "tiles" | "sprites"> & {grid?: Grid, sprites?: [number, ...Pair][]})[],
 * }} ArtData
 */

/** The side of the squares by which loose sprites are filed. */
const BUCKET = 512;
/** A sprite that is larger than this many of them is looked at every time instead. */
const MAX_SPAN = 8;

/**
 * @param {ArtData} data
 * @param {(asset: string) => string} urlOf
 * @returns {MapArt}
 */
export function mapArt({ pixels, bounds, background, images, tiles, layers }, urlOf) {
  const boxed = tiles.map((tile) => ({ ...tile, box: boxOf(tile) }));
  /** @param {number} number */
  const tileOf = (number) => /** @type {ArtTile} */ (boxed[number - 1]);
  return {
    pixels,
    bounds,
    background,
    images: images.map(({ asset, ...image }) => ({ url: urlOf(asset), ...image })),
    layers: layers.map(({ grid, sprites = [], ...style }) => {
      const numbers = new Set(grid?.cells ?? sprites.map(([number]) => number));
      const used = [...numbers].filter((number) => number > 0).map(tileOf);
      const near = grid
        ? onGrid(grid, used, tileOf)
        : filed(sprites.map(([number, x, y]) => ({ tile: tileOf(number), x, y })));
      return { ...style, tiles: used, sprites: (area) => near(area).filter(reaches(area)) };
    }),
  };
}

/**
 * @param {Omit<ArtTile, "box">} tile
 * @returns {Rect}
 */
function boxOf({ centre: [x, y], size: [width, height], rotation = 0 }) {
  const [cos, sin] = [Math.cos((rotation * Math.PI) / 180), Math.sin((rotation * Math.PI) / 180)];
  const across = Math.fround(Math.abs(width * cos) + Math.abs(height * sin));
  const down = Math.fround(Math.abs(width * sin) + Math.abs(height * cos));
  return [x - across / 2, y - down / 2, across, down];
}

/** @type {(area: Rect) => (sprite: ArtSprite) => boolean} */
const reaches =
  ([left, top, width, height]) =>
  ({ tile: { box }, x, y }) =>
    x + box[0] < left + width &&
    x + box[0] + box[2] > left &&
    y + box[1] < top + height &&
    y + box[1] + box[3] > top;

/**
 * @param {Grid} grid
 * @param {ArtTile[]} tiles
 * @param {(number: number) => ArtTile} tileOf
 * @returns {ArtLayer["sprites"]}
 */
function onGrid(
  { size: [columns, rows], origin, steps, staggers, backwards, cells },
  tiles,
  tileOf,
) {
  const numbers = new Uint32Array(columns * rows);
  let end = 0;
  for (const cell of cells) {
    if (cell < 0) numbers.fill(numbers[end - 1] ?? 0, end, (end -= cell));
    else numbers[end++] = cell;
  }
  // How far its tiles reach from their places.
  let [west, north, east, south] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { box } of tiles) {
    [west, east] = [Math.min(west, box[0]), Math.max(east, box[0] + box[2])];
    [north, south] = [Math.min(north, box[1]), Math.max(south, box[1] + box[3])];
  }
  const [[a, b], [c, d]] = steps;
  const [across = 1, down = 1] = backwards.map((is) => (is ? -1 : 1));

  return ([left, top, width, height]) => {
    const xs = [left - east - origin[0], left + width - west - origin[0]];
    const ys = [top - south - origin[1], top + height - north - origin[1]];
    /** @type {(perX: number, perY: number, count: number) => Pair} */
    const lines = (perX, perY, count) => {
      const all = xs.flatMap((x) => ys.map((y) => (x * perX + y * perY) / (a * d - b * c)));
      const [first, last] = [Math.floor(Math.min(...all)), Math.ceil(Math.max(...all))];
      return [Math.max(first, 0), Math.min(last, count - 1)];
    };
    const [[firstColumn, lastColumn], [firstRow, lastRow]] = [
      lines(d, -c, columns),
      lines(-b, a, rows),
    ];
    const found = [];
    for (let row = firstRow; row <= lastRow; row++) {
      for (let column = firstColumn; column <= lastColumn; column++) {
        const number = numbers[row * columns + column];
        if (!number) continue;
        /** @param {0 | 1} axis */
        const place = (axis) =>
          origin[axis] +
          (column * steps[0][axis] + (column % 2) * staggers[0][axis]) +
          (row * steps[1][axis] + (row % 2) * staggers[1][axis]);
        found.push({ tile: tileOf(number), x: place(0), y: place(1) });
      }
    }
    // Diamonds and hexagons too are drawn by lines of the screen.
    return found.sort((one, other) => (one.y - other.y) * down || (one.x - other.x) * across);
  };
}

/**
 * @param {ArtSprite[]} sprites
 * @returns {ArtLayer["sprites"]}
 */
function filed(sprites) {
  /** @type {Map<string, number[]>} */
  const buckets = new Map();
  /** @param {Rect} area */
  function* keysOf([left, top, width, height]) {
    for (let y = Math.floor(top / BUCKET); y * BUCKET <= top + height; y++) {
      for (let x = Math.floor(left / BUCKET); x * BUCKET <= left + width; x++) yield `${x} ${y}`;
    }
  }
  sprites.forEach(({ tile: { box }, x, y }, index) => {
    const [side, distance] = [Math.max(box[2], box[3]), Math.hypot(x + box[0], y + box[1])];
    const isHuge = side > MAX_SPAN * BUCKET || distance > Number.MAX_SAFE_INTEGER;
    for (const key of isHuge ? [""] : keysOf([x + box[0], y + box[1], box[2], box[3]])) {
      if (!buckets.get(key)?.push(index)) buckets.set(key, [index]);
    }
  });
  return (area) => {
    if (area[2] * area[3] > sprites.length * BUCKET ** 2) return sprites;
    const indexes = new Set(["", ...keysOf(area)].flatMap((key) => buckets.get(key) ?? []));
    return [...indexes].sort((a, b) => a - b).flatMap((index) => sprites[index] ?? []);
  };
}
