/** @import { MapArt } from "../sdk/index.js" */
/** @import { Lens } from "./lens.js" */
import { halfBox, inverse, lensOf, OVERHEAD, through } from "./lens.js";

/** The picture holds about this many tiles squared, whatever the window's shape. */
const COMFORTABLE_SPAN = 23;
/** In CSS pixels. A phone shows fewer tiles rather than smaller ones. */
const SMALLEST_TILE = 31;
/** How much closer the camera goes, at most, to make each pixel of a map's art a whole square. */
const MAX_CLOSER = 1.5;

/**
 * What is in the picture. Its edges are those of a box round it on the ground, in tiles.
 * @typedef {object} Camera
 * @property {number} scale Device pixels to a tile.
 * @property {number} zoom Device pixels to a pixel of the map's art. With no art, to a tile, and
 *   whole so that the floor has no seams.
 * @property {[x: number, y: number]} corner The whole pixel at which the art's origin is.
 * @property {Lens} lens
 * @property {[number, number, number, number, number, number]} matrix From tiles to device pixels.
 * @property {{width: number, height: number}} screen In device pixels.
 * @property {number} left
 * @property {number} top
 * @property {number} right
 * @property {number} bottom
 */

/**
 * Centres the picture on the hero, close enough that all of it lies within what the server sends.
 * @param {{x: number, y: number}} centre
 * @param {{width: number, height: number}} screen In device pixels.
 * @param {number} view How far the server's view reaches each way.
 * @param {number} ratio Device pixels to a CSS pixel.
 * @param {MapArt["pixels"]} [pixels] Those of the map's own art.
 * @returns {Camera}
 */
export function follow(centre, { width, height }, view, ratio = 1, pixels) {
  const [lens, unit] = pixels ? lensOf(pixels) : [OVERHEAD, 1];
  const half = halfBox(inverse(lens), width, height);
  // The hero is drawn up to a step away from where the view was centred.
  const reach = view - Math.min(0.5, view / 4);
  const least = Math.max(half.x / reach, half.y / reach, SMALLEST_TILE * ratio) / unit;
  const wanted = Math.max(least, Math.sqrt(width * height) / COMFORTABLE_SPAN / unit);
  const whole = pixels ? Math.max(Math.round(wanted), Math.ceil(least)) : Math.ceil(wanted);
  const zoom = whole <= wanted * MAX_CLOSER ? whole : wanted;
  const scale = zoom * unit;

  const [e, f] = [(pixels?.[4] ?? 0) * zoom, (pixels?.[5] ?? 0) * zoom];
  const seen = through(lens, centre);
  const x = -Math.round(seen.x * scale + e - width / 2);
  const y = -Math.round(seen.y * scale + f - height / 2);
  const middle = through(inverse(lens), { x: width / 2 - x - e, y: height / 2 - y - f });
  const [a, b, c, d] = lens;
  return {
    scale,
    zoom,
    corner: [x, y],
    lens,
    matrix: [a * scale, b * scale, c * scale, d * scale, x + e, y + f],
    screen: { width, height },
    left: (middle.x - half.x) / scale,
    top: (middle.y - half.y) / scale,
    right: (middle.x + half.x) / scale,
    bottom: (middle.y + half.y) / scale,
  };
}

/**
 * Whether anything within `margin` of a point is in the picture.
 * @param {Camera} camera
 * @param {{x: number, y: number}} point
 * @param {number} margin
 */
export function sees(camera, point, margin) {
  const [{ x, y }, { width, height }] = [toScreen(camera, point), camera.screen];
  const edge = margin * camera.scale;
  return x > -edge && x < width + edge && y > -edge && y < height + edge;
}

/**
 * From tiles on the map to device pixels.
 * @param {Camera} camera
 * @param {{x: number, y: number}} point
 */
export function toScreen({ matrix: [a, b, c, d, e, f] }, { x, y }) {
  return { x: a * x + c * y + e, y: b * x + d * y + f };
}

/**
 * From device pixels to tiles on the map.
 * @param {Camera} camera
 * @param {{x: number, y: number}} pixel
 */
export function toGround({ matrix: [a, b, c, d, e, f] }, { x, y }) {
  return through(inverse([a, b, c, d]), { x: x - e, y: y - f });
}
