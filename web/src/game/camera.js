/** The picture holds about this many tiles squared, whatever the window's shape. */
const COMFORTABLE_SPAN = 23;
/** In CSS pixels. A phone shows fewer tiles rather than smaller ones. */
const SMALLEST_TILE = 31;

/**
 * A rectangle of the map, in tiles, and its size on the screen.
 * @typedef {object} Camera
 * @property {number} scale Device pixels to a tile; whole, so that the floor has no seams.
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
 * @returns {Camera}
 */
export function follow(centre, { width, height }, view, ratio = 1) {
  // The hero is drawn up to a step away from where the view was centred.
  const reach = view - Math.min(0.5, view / 4);
  const widest = Math.max(width, height) / (2 * reach);
  const comfortable = Math.sqrt(width * height) / COMFORTABLE_SPAN;
  const scale = Math.ceil(Math.max(widest, comfortable, SMALLEST_TILE * ratio));
  const left = Math.round(centre.x * scale - width / 2) / scale;
  const top = Math.round(centre.y * scale - height / 2) / scale;
  return { scale, left, top, right: left + width / scale, bottom: top + height / scale };
}

/**
 * Whether anything within `margin` of a point is in the picture.
 * @param {Camera} camera
 * @param {{x: number, y: number}} point
 * @param {number} margin
 */
export function sees({ left, top, right, bottom }, { x, y }, margin) {
  return x > left - margin && x < right + margin && y > top - margin && y < bottom + margin;
}
