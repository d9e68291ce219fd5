// How the ground lies on the screen. Seen from straight above it needs no lens, but a map's own art
// may turn and squash it, as an isometric map does.

/** @import { Point } from "../sdk/index.js" */

/**
 * It takes a move on the ground, (x, y), to (a x + c y, b x + d y). No move grows longer.
 * @typedef {readonly [a: number, b: number, c: number, d: number]} Lens
 */

/** @type {Lens} */
export const OVERHEAD = [1, 0, 0, 1];

/**
 * The lens of some art, and the art's pixels to a tile where a tile looks longest.
 * @param {import("../sdk/index.js").MapArt["pixels"]} pixels
 * @returns {[Lens, number]}
 */
export function lensOf([a, b, c, d]) {
  const unit = Math.max(Math.hypot(a, c), Math.hypot(b, d));
  return [[a / unit, b / unit, c / unit, d / unit], unit];
}

/** @type {(lens: Lens, point: Point) => Point} */
export const through = ([a, b, c, d], { x, y }) => ({ x: a * x + c * y, y: b * x + d * y });

/** @type {(lens: Lens) => Lens} */
export function inverse([a, b, c, d]) {
  const area = a * d - b * c;
  return [d / area, -b / area, -c / area, a / area];
}

/**
 * Half the width and height of the box round a rectangle, once it has gone through a lens.
 * @type {(lens: Lens, width: number, height: number) => Point}
 */
export const halfBox = ([a, b, c, d], width, height) => ({
  x: (Math.abs(a) * width + Math.abs(c) * height) / 2,
  y: (Math.abs(b) * width + Math.abs(d) * height) / 2,
});

/**
 * A direction after a lens.
 * @param {Lens} lens
 * @param {number} degrees
 */
export function turned(lens, degrees) {
  const radians = (degrees * Math.PI) / 180;
  const { x, y } = through(lens, { x: Math.cos(radians), y: Math.sin(radians) });
  return isOverhead(lens) ? degrees : (Math.atan2(y, x) * 180) / Math.PI;
}

/** @param {Lens} lens */
export const isOverhead = (lens) => lens.every((part, index) => part === OVERHEAD[index]);

/**
 * What a player means on the ground by keys and sticks, which point along the screen.
 * @template {{move: [number, number], aim: number | null}} Wish
 * @param {Lens} lens
 * @param {Wish} wish
 * @returns {Wish}
 */
export function onGround(lens, wish) {
  const [back, [across, down]] = [inverse(lens), wish.move];
  const { x, y } = through(back, { x: across, y: down });
  const share = Math.hypot(across, down) / (Math.hypot(x, y) || 1);
  const aim = wish.aim === null ? null : turned(back, wish.aim);
  return { ...wish, move: [x * share, y * share], aim };
}
