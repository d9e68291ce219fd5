// What the keyboard, the gamepad and the touch screen have in common.

/** @typedef {[x: number, y: number]} Vector */

/**
 * What a device is asking for now.
 * @typedef {object} Wish
 * @property {Vector} move
 * @property {number | null} aim In degrees. With none, attacks find their own target.
 * @property {number} [tilt] For a stick that aims, how far it is tilted, from 0 to 1.
 * @property {boolean} [isCancelled] Whether an ability that was being aimed is not to be cast.
 * @property {number[]} slots Abilities by their place in the hero's list, the most wanted first.
 * @property {number} buttons For the game's script.
 */

/**
 * What a device can do at a press. Those of a menu say whether there was one to act on.
 * @typedef {object} Actions
 * @property {() => void} interact
 * @property {() => void} chat
 * @property {() => void} inspect
 * @property {() => void} party Opens or closes the party's panel.
 * @property {(option: number) => boolean} choose
 * @property {(step: number) => boolean} browse Moves a menu's highlight.
 * @property {() => boolean} confirm Chooses the highlighted option.
 */

/** @param {Vector} vector */
export const angleOf = ([x, y]) => (Math.atan2(y, x) * 180) / Math.PI;

/**
 * A stick's tilt as a move: nothing within the dead zone, and full speed a little short of the rim.
 * @param {Vector} tilt
 * @returns {Vector}
 */
export function moveOf([x, y]) {
  const [dead, full] = [0.2, 0.85];
  const length = Math.hypot(x, y);
  if (!(length > dead)) return [0, 0];
  const speed = Math.min((length - dead) / (full - dead), 1);
  return [(x / length) * speed, (y / length) * speed];
}

/** @param {Vector} vector */
export const isStill = ([x, y]) => x === 0 && y === 0;

/**
 * A stick's part of a wish.
 * @param {Vector} tilt Past its dead zone.
 */
export const aimOf = (tilt) =>
  isStill(tilt) ? { aim: null } : { aim: angleOf(tilt), tilt: Math.hypot(...tilt) };
