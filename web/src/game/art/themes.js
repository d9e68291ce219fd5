// What a map is made of. Its `look.theme` picks one.

/** @typedef {[hue: number, saturation: number, lightness: number]} Tone */

/**
 * @typedef {object} Theme
 * @property {"bricks" | "trees" | "boulders"} walls
 * @property {Tone} floor
 * @property {Tone} wall
 * @property {"torch" | "crystal" | null} lamp
 */

/** @type {Theme} */
const STONE = { walls: "bricks", floor: [232, 15, 23], wall: [236, 13, 41], lamp: "torch" };

/** @type {Map<unknown, Theme>} */
const THEMES = new Map([
  ["stone", STONE],
  ["ember", { walls: "bricks", floor: [300, 9, 17], wall: [8, 12, 32], lamp: "torch" }],
  ["sand", { walls: "bricks", floor: [48, 17, 30], wall: [34, 27, 52], lamp: "torch" }],
  ["ice", { walls: "bricks", floor: [218, 30, 30], wall: [204, 38, 62], lamp: "crystal" }],
  ["forest", { walls: "trees", floor: [122, 22, 25], wall: [152, 36, 23], lamp: null }],
  ["cave", { walls: "boulders", floor: [205, 20, 20], wall: [218, 17, 34], lamp: "crystal" }],
]);

/** @param {unknown} name */
export const themeNamed = (name) => THEMES.get(name) ?? STONE;

/**
 * A tone as a colour, lighter by so many points of lightness and turned by so many degrees of hue.
 * @param {Tone} tone
 */
export const shade = ([hue, saturation, lightness], lighter = 0, turn = 0) =>
  `hsl(${hue + turn} ${saturation}% ${lightness + lighter}%)`;
