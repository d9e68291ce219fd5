/** @import { Vector, Wish } from "./wish.js" */
import { make } from "../dom.js";
import { aimOf, isStill, moveOf } from "./wish.js";

/** How far a stick tilts, in CSS pixels. */
const THROW = 46;

/** @typedef {{slot?: number, bit?: number}} Press An ability, or a script's button. */

/** A stick that appears under the thumb. */
class Stick {
  #knob = make("i");
  element = make("div", { className: "stick" }, this.#knob);
  /** @type {number | null} */
  finger = null;
  /** @type {Vector} */
  tilt = [0, 0];
  /** @type {Vector} */
  #origin = [0, 0];

  /** @param {PointerEvent} event */
  grab({ pointerId, clientX, clientY }) {
    this.finger = pointerId;
    this.#origin = [clientX, clientY];
    this.element.classList.add("held");
    Object.assign(this.element.style, { left: `${clientX}px`, top: `${clientY}px` });
  }

  /** @param {PointerEvent} event */
  drag({ clientX, clientY }) {
    const [x, y] = [clientX - this.#origin[0], clientY - this.#origin[1]];
    const length = Math.max(Math.hypot(x, y), THROW);
    this.tilt = [x / length, y / length];
    this.#knob.style.translate = `${this.tilt[0] * THROW}px ${this.tilt[1] * THROW}px`;
  }

  release() {
    [this.finger, this.tilt] = [null, [0, 0]];
    this.element.classList.remove("held");
    this.element.style.left = this.element.style.top = this.#knob.style.translate = "";
  }
}

/**
 * The left half of the screen walks. The right half attacks: towards a drag, or else at the nearest
 * foe. On-screen buttons report here too, whatever presses them. A drag from an ability's button aims
 * it, and a drag back to where it began calls it off.
 */
export class Touch {
  #walk = new Stick();
  #aim = new Stick();
  #spell = new Stick();
  #sticks = [this.#walk, this.#aim, this.#spell];
  element = make("div", { id: "sticks" }, ...this.#sticks.map(({ element }) => element));
  /** Whether the finger on an ability's button has been dragged out of the dead zone. */
  #hasAimed = false;
  #isCancelled = false;
  /** @type {Map<number, Press>} By pointer. */
  #held = new Map();
  /** @type {Press[]} The abilities of this frame, so that a shorter tap still counts. */
  #tapped = [];

  /**
   * @param {HTMLElement} canvas
   * @param {AbortSignal} signal Stops the listening.
   */
  constructor(canvas, signal) {
    const until = { signal };
    /** @param {PointerEvent} event */
    const stickOf = ({ pointerId }) => this.#sticks.find(({ finger }) => finger === pointerId);
    /** @param {PointerEvent} event */
    const lift = (event) => {
      const isCalledOff =
        stickOf(event) === this.#spell && this.#hasAimed && isStill(moveOf(this.#spell.tilt));
      this.#isCancelled ||= isCalledOff || event.type === "pointercancel";
      stickOf(event)?.release();
      this.#held.delete(event.pointerId);
    };
    canvas.addEventListener("pointerdown", (event) => this.#touch(event), until);
    addEventListener(
      "pointermove",
      (event) => {
        stickOf(event)?.drag(event);
        this.#hasAimed ||= !isStill(moveOf(this.#spell.tilt));
      },
      until,
    );
    addEventListener("pointerup", lift, until);
    addEventListener("pointercancel", lift, until);
    // A finger that is lifted while the page is away may never be reported.
    document.addEventListener("visibilitychange", () => this.#releaseAll(), until);
  }

  /**
   * Holds an ability or a script's button until the pointer is lifted.
   * @param {PointerEvent} event
   * @param {Press} what
   */
  hold({ pointerId }, what) {
    this.#held.set(pointerId, what);
    if (what.slot !== undefined) this.#tapped.push(what);
  }

  /**
   * Holds an ability, and aims it by a drag of the same pointer.
   * @param {PointerEvent} event
   * @param {number} slot
   */
  aim(event, slot) {
    this.hold(event, { slot });
    if (this.#spell.finger !== null) return;
    this.#spell.grab(event);
    this.#hasAimed = false;
  }

  /** @returns {Wish} */
  read() {
    const down = [...this.#held.values(), ...this.#tapped].reverse();
    const spell = moveOf(this.#spell.tilt);
    return {
      move: moveOf(this.#walk.tilt),
      ...aimOf(isStill(spell) ? moveOf(this.#aim.tilt) : spell),
      isCancelled: this.#isCancelled,
      slots: down.flatMap(({ slot }) => slot ?? []),
      buttons: down.reduce((mask, { bit }) => (bit === undefined ? mask : mask | (1 << bit)), 0),
    };
  }

  endFrame() {
    this.#isCancelled = false;
    this.#tapped = [];
  }

  #releaseAll() {
    for (const stick of this.#sticks) stick.release();
    this.#isCancelled = true;
    this.#held.clear();
    this.#tapped = [];
  }

  /** @param {PointerEvent} event */
  #touch(event) {
    const stick = event.clientX < innerWidth / 2 ? this.#walk : this.#aim;
    if (event.pointerType !== "touch" || stick.finger !== null) return;
    stick.grab(event);
    if (stick === this.#aim) this.hold(event, { slot: 0 });
  }
}
