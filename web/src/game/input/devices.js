/** @import { Actions, Wish } from "./wish.js" */
import { isStill } from "./wish.js";
import { Pad } from "./gamepad.js";
import { Keyboard } from "./keyboard.js";
import { Touch } from "./touch.js";

/** @typedef {"keyboard" | "gamepad" | "touch"} Device */

/** All the devices as one. */
export class Devices {
  /**
   * The last one used, whose labels are shown.
   * @type {Device}
   */
  device = matchMedia("(pointer: coarse)").matches ? "touch" : "keyboard";
  #mayReadGamepads = true;

  /**
   * @param {HTMLElement} canvas
   * @param {Actions} actions
   * @param {AbortSignal} signal Stops the listening.
   */
  constructor(canvas, actions, signal) {
    this.keyboard = new Keyboard({ window, canvas, actions, signal });
    this.touch = new Touch(canvas, signal);
    this.pad = new Pad(actions);
    /** @param {PointerEvent} event */
    const pointed = ({ pointerType }) => this.#use(pointerType === "touch" ? "touch" : "keyboard");
    addEventListener("pointerdown", pointed, { signal });
    // A click on an ability's button aims as a tap does, and not at the button.
    addEventListener(
      "pointerdown",
      ({ target }) => target === canvas || (this.keyboard.pointer = null),
      { signal },
    );
    addEventListener("pointermove", pointed, { signal });
  }

  /** @returns {Wish} */
  read() {
    const pad = this.pad.read(this.#gamepads());
    const keys = this.keyboard.read();
    if (pad) this.#use("gamepad");
    else if (!isStill(keys.move)) this.#use("keyboard");
    const wishes = [this.touch.read(), keys, ...(pad ? [pad] : [])];
    const { aim = null, tilt } = wishes.find((wish) => wish.aim !== null) ?? {};
    return {
      move: wishes.find(({ move }) => !isStill(move))?.move ?? [0, 0],
      aim,
      tilt,
      isCancelled: wishes.some(({ isCancelled }) => isCancelled),
      slots: wishes.flatMap(({ slots }) => slots),
      buttons: wishes.reduce((mask, { buttons }) => mask | buttons, 0),
    };
  }

  endFrame() {
    this.keyboard.endFrame();
    this.touch.endFrame();
  }

  /** Browsers keep them from pages that are not secure, and from frames by their policy. */
  #gamepads() {
    try {
      return (this.#mayReadGamepads && navigator.getGamepads?.()) || [];
    } catch {
      this.#mayReadGamepads = false;
      return [];
    }
  }

  /** @param {Device} device */
  #use(device) {
    this.device = device;
    if (device !== "keyboard") this.keyboard.pointer = null;
  }
}
