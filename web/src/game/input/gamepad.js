// Buttons are numbered as in the browser's standard mapping.

/** @import { Actions, Vector, Wish } from "./wish.js" */
import { angleOf, isStill, moveOf } from "./wish.js";

const [A, B, X, Y, LB, RB, LT, RT, BACK, START, LS, RS] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11];
const [UP, DOWN, LEFT, RIGHT] = [12, 13, 14, 15];

/** The buttons for each of the hero's abilities. */
const SLOTS = [[RT, A], [LT, X], [RB, B], [LB]];
/** By their bit. */
const SCRIPT_BUTTONS = [START, BACK, LS, RS];

/** @param {number} slot */
export const padLabel = (slot) => ["RT", "LT", "RB", "LB"][slot] ?? "";
/** @param {number} bit */
export const padButtonLabel = (bit) => ["Start", "Back", "LS", "RS"][bit] ?? "";

/** Whichever gamepad is being used. It has no events, so it is read on each frame. */
export class Pad {
  /** @type {boolean[]} */
  #before = [];
  #actions;

  /** @param {Actions} actions */
  constructor(actions) {
    this.#actions = actions;
  }

  /**
   * @param {readonly (Gamepad | null)[]} pads
   * @returns {Wish | null} Null if none is being touched.
   */
  read(pads) {
    const pad = pads.find((each) => each && isTouched(each));
    const [down, before] = [pad?.buttons.map(({ pressed }) => pressed) ?? [], this.#before];
    this.#before = down;
    if (!pad) return null;

    /** @param {number} index */
    const pressed = (index) => down[index] && !before[index];
    if (pressed(Y) && !this.#actions.confirm()) this.#actions.interact();
    if (pressed(UP) || pressed(LEFT)) this.#actions.browse(-1);
    if (pressed(DOWN) || pressed(RIGHT)) this.#actions.browse(1);

    const aim = stick(pad, 2);
    return {
      move: stick(pad, 0),
      aim: isStill(aim) ? null : angleOf(aim),
      // The first ability is the one that is held down, so it gives way to the others.
      slots: SLOTS.flatMap((each, slot) => (each.some((at) => down[at]) ? slot : [])).reverse(),
      buttons: SCRIPT_BUTTONS.reduce((mask, at, bit) => mask | (Number(down[at]) << bit), 0),
    };
  }
}

/**
 * @param {Gamepad} pad
 * @param {number} firstAxis
 * @returns {Vector}
 */
const stick = ({ axes }, firstAxis) => moveOf([axes[firstAxis] ?? 0, axes[firstAxis + 1] ?? 0]);

/** @param {Gamepad} pad */
const isTouched = (pad) =>
  pad.buttons.some(({ pressed }) => pressed) || !isStill(stick(pad, 0)) || !isStill(stick(pad, 2));
