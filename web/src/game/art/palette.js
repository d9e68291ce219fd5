/** @import { Side } from "../catalog.js" */

export const INK = "#12131c";
export const WHITE = "#ffffff";
export const GOLD = "#ffd479";
export const HEALING = "#7dffa8";
export const FROST = "#9fe0ff";
export const EMBER = "#ffa34d";

/**
 * Rings and health bars.
 * @type {Record<Side, string>}
 */
export const SIDE_COLORS = { self: GOLD, friend: "#6fdc8c", neutral: "#c9cde0", foe: "#ff6157" };

/**
 * Blows and bolts: warm ones can hurt the player, and cool ones cannot.
 * @type {Record<Side, string>}
 */
export const BLOW_COLORS = {
  self: "#d6f0ff",
  friend: "#9fd4ff",
  neutral: "#c9cde0",
  foe: "#ff6a4d",
};

export const STATE_COLORS = new Map([
  ["idle", "#b4bacf"],
  ["chase", "#ffb347"],
  ["flank", "#d58cff"],
  ["attack", "#ff6157"],
  ["stagger", "#fff275"],
  ["flee", "#5fd7ff"],
  ["return", "#6fdc8c"],
]);

/** What a monster is about, where its state does not say. A brain's movements are white. */
export const ACTIVITY_COLORS = new Map([
  ["patrol", "#8fa8ff"],
  ["wait", "#c9a37a"],
  ["search", "#d4f75c"],
  ["cut off", "#ff7ac8"],
]);

/**
 * @param {number} hue
 * @param {number} saturation
 * @param {number} lightness
 */
export const hsl = (hue, saturation, lightness) => `hsl(${hue} ${saturation}% ${lightness}%)`;

/**
 * A number from 0 up to 1 that looks random, and is always the same for the same arguments.
 * @param {number} a
 * @param {number} b
 */
export function noise(a, b, salt = 0) {
  let h = Math.imul(a, 0x2c1b3c6d) ^ Math.imul(b, 0x297a2d39) ^ Math.imul(salt + 1, 0x9e3779b1);
  h = Math.imul(h ^ (h >>> 15), 0x85ebca6b);
  h = Math.imul(h ^ (h >>> 13), 0xc2b2ae35);
  return ((h ^ (h >>> 16)) >>> 0) / 2 ** 32;
}
