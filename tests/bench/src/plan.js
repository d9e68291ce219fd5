// The sizes and times of a run.

/**
 * @typedef {object} Plan
 * @property {boolean} smoke
 * @property {number} warmUp seconds from the last join to the window
 * @property {number} window seconds that are measured
 * @property {number} soakWindow
 * @property {number} minutes after which no trial may still be running, besides the soak
 * @property {number} peerHeroes where the two servers are compared
 * @property {number} largeHeroes where Pincer's bytes, memory and sockets are measured
 * @property {number[]} shares of each load's full size
 * @property {number} scale of every full size
 * @property {import("./search.js").Bounds} search
 */

/**
 * @param {Plan} plan
 * @param {number} fullSize
 */
export const scaled = ({ scale }, fullSize) => Math.round(fullSize * scale);

/** @type {Plan} */
export const FULL = {
  smoke: false,
  warmUp: 5,
  window: 10,
  soakWindow: 600,
  minutes: 15,
  peerHeroes: 250,
  largeHeroes: 1000,
  shares: [0.25, 1],
  scale: 1,
  search: { trials: 6, step: 10, most: 8000 },
};

/** @type {Plan} */
export const SMOKE = {
  ...FULL,
  smoke: true,
  warmUp: 0.5,
  window: 2,
  soakWindow: 10,
  peerHeroes: 10,
  largeHeroes: 40,
  scale: 0.04,
  search: { trials: 1, step: 5, most: 80 },
};
