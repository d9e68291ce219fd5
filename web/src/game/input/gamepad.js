// Buttons are numbered as in the browser's standard mapping.

/** @import { Actions, Vector, Wish } from "./wish.js" */
import { aimOf, isStill, moveOf } from "./wish.js";

const [A, B, X, Y, LB, RB, LT, RT, BACK, START, LS, RS] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11];
const [UP, DOWN, LEFT, RIGHT] = [12, 13, 14, 15];

/** The buttons of the first abilities. The fourth is LB's, and A, X and B may have the next. */
const SHOULDERS = [RT, LT, RB];
const FACES = [A, X, B];
const FOURTH = 3;
/** The first ability that has no button of its own. */
const EIGHTH = 7;
/** By their bit. */
const SCRIPT_BUTTONS = [START, BACK, LS, RS];
/** Milliseconds for which Back is held to open the party's panel, if the script uses it too. */
const LONG_PRESS = 500;

/** @typedef {{axes: readonly number[], buttons: readonly {pressed: boolean}[]}} Reading */

/** @param {number} bit */
export const padButtonLabel = (bit) => ["Start", "Back", "LS", "RS"][bit] ?? "";

/** Whichever gamepad is being used. It has no events, so it is read on each frame. */
export class Pad {
  /** How many abilities the hero has. */
  abilities = 0;
  /** How many buttons the script has. */
  scriptButtons = 0;
  /** @type {boolean[]} For each, whether it is aimed while it is held. */
  castsOnRelease = [];
  /** @type {number[]} Those that were called off, and are still held. */
  #calledOff = [];
  /** The ability that LB uses: the fourth, or one past the seventh that the D-pad has picked. */
  #picked = FOURTH;
  /** When Back, if it is still held, opens or closes the party's panel. */
  #partyAt = Infinity;
  /** @type {boolean[]} */
  #before = [];
  /** @type {Set<string>} The controls of unmapped pads that have been seen at rest. */
  #rested = new Set();
  #actions;

  /** @param {Actions} actions */
  constructor(actions) {
    this.#actions = actions;
  }

  /** The name of the button for each of the hero's abilities, or nothing. */
  get labels() {
    const names = ["RT", "LT", "RB", "", "A", "X", "B"];
    return Array.from({ length: this.abilities }, (_, slot) =>
      slot === this.#lb ? "LB" : (names[slot] ?? ""),
    );
  }

  get #lb() {
    return this.#picked < this.abilities ? this.#picked : FOURTH;
  }

  /** @param {number} step */
  #browse(step) {
    if (this.#actions.browse(step) || this.abilities <= EIGHTH) return;
    const ring = [FOURTH, ...[...Array(this.abilities).keys()].slice(EIGHTH)];
    this.#picked = ring.at((ring.indexOf(this.#lb) + step) % ring.length) ?? FOURTH;
  }

  /**
   * Without the standard mapping, any axis may be a trigger or a pedal that rests at its end, and any
   * button a switch. Only the first stick and four buttons count, each once it has been at rest.
   * @param {Gamepad} pad
   * @returns {Reading}
   */
  #trusted(pad) {
    if (pad.mapping !== "") return pad;
    /** @type {(control: string | number, isAtRest: boolean) => boolean} */
    const counts = (control, isAtRest) => {
      if (isAtRest) this.#rested.add(`${pad.id} ${control}`);
      return this.#rested.has(`${pad.id} ${control}`);
    };
    return {
      axes: counts("stick", isStill(stick(pad, 0))) ? pad.axes.slice(0, 2) : [],
      buttons: [A, B, X, Y].map((at) => {
        const pressed = pad.buttons[at]?.pressed ?? false;
        return { pressed: counts(at, !pressed) && pressed };
      }),
    };
  }

  /**
   * @param {readonly (Gamepad | null)[]} pads
   * @returns {Wish | null} Null if none is being touched.
   */
  read(pads) {
    const pad = pads.flatMap((each) => (each ? this.#trusted(each) : [])).find(isTouched);
    const [down, before] = [pad?.buttons.map(({ pressed }) => pressed) ?? [], this.#before];
    this.#before = down;
    if (!pad) {
      this.#calledOff = [];
      return null;
    }

    /** @param {number} index */
    const pressed = (index) => down[index] && !before[index];
    if (pressed(UP) || pressed(LEFT)) this.#browse(-1);
    if (pressed(DOWN) || pressed(RIGHT)) this.#browse(1);
    const isShared = this.scriptButtons > SCRIPT_BUTTONS.indexOf(BACK);
    if (pressed(BACK)) this.#partyAt = performance.now() + (isShared ? LONG_PRESS : 0);
    if (down[BACK] && performance.now() >= this.#partyAt) {
      this.#partyAt = Infinity;
      this.#actions.party();
    }

    // A face button that has no ability of its own doubles a shoulder's.
    const faceSlot = (/** @type {number} */ nth) =>
      FOURTH + 1 + nth < this.abilities ? FOURTH + 1 + nth : nth;
    const held = [
      ...SHOULDERS.flatMap((at, slot) => (down[at] ? slot : [])),
      ...FACES.flatMap((at, nth) => (down[at] ? faceSlot(nth) : [])),
      ...(down[LB] ? [this.#lb] : []),
    ];
    this.#calledOff = this.#calledOff.filter((slot) => held.includes(slot));
    const isLive = (/** @type {number} */ slot) => !this.#calledOff.includes(slot);
    const aimed = held.filter((slot) => this.castsOnRelease[slot] && isLive(slot));
    const isCancelled = pressed(Y) && aimed.length > 0;
    if (isCancelled) this.#calledOff.push(...aimed);
    else if (pressed(Y) && !this.#actions.confirm()) this.#actions.interact();
    return {
      ...(isCancelled && { isCancelled }),
      move: stick(pad, 0),
      ...aimOf(stick(pad, 2)),
      // The first ability is the one that is held down, so it gives way to the others.
      slots: held.filter(isLive).sort((a, b) => b - a),
      buttons: SCRIPT_BUTTONS.reduce((mask, at, bit) => mask | (Number(down[at]) << bit), 0),
    };
  }
}

/**
 * @param {Reading} pad
 * @param {number} firstAxis
 * @returns {Vector}
 */
const stick = ({ axes }, firstAxis) => moveOf([axes[firstAxis] ?? 0, axes[firstAxis + 1] ?? 0]);

/** @param {Reading} pad */
const isTouched = (pad) =>
  pad.buttons.some(({ pressed }) => pressed) || !isStill(stick(pad, 0)) || !isStill(stick(pad, 2));
