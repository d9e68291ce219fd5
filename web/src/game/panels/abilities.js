/** @import { Ability, Own } from "../../sdk/index.js" */
/** @import { ScriptButton } from "../fields.js" */
/** @import { Device } from "../input/devices.js" */
/** @import { Press, Touch } from "../input/touch.js" */
import { paintIcon } from "../art/icons.js";
import { context, make, whenChanged } from "../dom.js";
import { labelOf } from "../fields.js";
import { padButtonLabel, padLabel } from "../input/gamepad.js";
import { keyLabel } from "../input/keyboard.js";

/** A cooldown's shade moves in this many steps, since each one repaints the slot. */
const SHADE_STEPS = 24;

/** The hero's abilities with their cooldowns, and the game's own buttons. All can be pressed. */
export class AbilityBar {
  element = make("ol", { id: "abilities" });
  /** @type {HTMLElement[]} */
  #slots = [];
  #touch;
  #lay = whenChanged(
    (/** @type {[Ability[], ScriptButton[], Device]} */ [abilities, buttons, device]) => {
      this.#slots = abilities.map((ability, slot) => this.#ability(ability, slot, device));
      this.element.replaceChildren(
        ...this.#slots,
        ...buttons.map((each) => this.#button(each, device)),
      );
    },
  );

  /** @param {Touch} touch */
  constructor(touch) {
    this.#touch = touch;
  }

  /**
   * @param {Own} own
   * @param {ScriptButton[]} buttons
   * @param {Device} device
   */
  update({ abilities, cooldowns }, buttons, device) {
    this.#lay([abilities, buttons, device]);
    abilities.forEach(({ name, windup, cooldown }, slot) => {
      const left = Math.min((cooldowns[name] ?? 0) / (windup + cooldown || 1), 1);
      const shade = Math.ceil(left * SHADE_STEPS) / SHADE_STEPS;
      this.#slots[slot]?.style.setProperty("--ready", `${1 - shade}turn`);
      this.#slots[slot]?.classList.toggle("cooling", left > 0);
    });
  }

  /**
   * @param {Ability} ability
   * @param {number} slot
   * @param {Device} device
   */
  #ability(ability, slot, device) {
    const icon = make("canvas", { width: 128, height: 128 });
    paintIcon(context(icon), ability);
    const key = ability.auto ? "Auto" : device === "gamepad" ? padLabel(slot) : keyLabel(slot);
    return this.#item(icon, key, labelOf(ability), { slot });
  }

  /**
   * @param {ScriptButton} button
   * @param {Device} device
   */
  #button({ key, label, bit }, device) {
    const face = make("b", {}, [...label][0] ?? "");
    return this.#item(face, device === "gamepad" ? padButtonLabel(bit) : key, label, { bit });
  }

  /**
   * @param {HTMLElement} face
   * @param {string} key
   * @param {string} label
   * @param {Press} what
   */
  #item(face, key, label, what) {
    return make(
      "li",
      { onpointerdown: (event) => this.#touch.hold(event, what) },
      make("div", { className: "slot" }, face, make("kbd", {}, key)),
      make("span", {}, label),
    );
  }
}
