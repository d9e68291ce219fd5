// What figures are made of: SVG paths. Each faces right, with its body's centre at the origin, a radius of
// about 10, and its feet at y = 6. Parts are listed back to front.

/**
 * `body`, `shade` and `light` take the kind's colour, and `eye` its side's colour.
 * @typedef {"body" | "shade" | "light" | "eye" | "ink" | "metal" | "steel" | "bone" | "wood"
 *   | "skin" | "gold" | "white"} Paint
 */

/**
 * A paint, a path, and for a foot the way that it swings.
 * @typedef {[Paint, string] | [Paint, string, 1 | -1]} Part
 */

/**
 * @typedef {object} Figure
 * @property {number} height How far it stands above the origin.
 * @property {number} saturation Of a colour that is chosen for it.
 * @property {Part[]} parts
 */

/**
 * @param {number} x
 * @param {number} y
 * @param {number} across
 */
export const oval = (x, y, across, down = across) =>
  `M${x - across} ${y}a${across} ${down} 0 1 0 ${2 * across} 0a${across} ${down} 0 1 0 ${-2 * across} 0Z`;

/**
 * @param {Paint} paint
 * @returns {Part[]}
 */
export const feet = (paint, apart = 3.4) => [
  [paint, oval(0.4 - apart, 5, 2.8, 2), 1],
  [paint, oval(0.4 + apart, 5, 2.8, 2), -1],
];
