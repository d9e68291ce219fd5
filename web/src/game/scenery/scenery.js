/**
 * Something that scenery may hide.
 * @typedef {object} Figure
 * @property {import("../../sdk/index.js").Point} at
 * @property {number} reach How far from there it draws, in tiles.
 * @property {number} depth How far down the canvas its feet are.
 * @property {() => void} draw
 */

export {};
