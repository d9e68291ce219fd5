/** @import { Ability, Entity, Game, Own } from "../../sdk/index.js" */
/** @import { ScriptButton } from "../fields.js" */
/** @import { Device, Devices } from "../input/devices.js" */
/** @import { Touch } from "../input/touch.js" */
import { make, whenChanged } from "../dom.js";
import { labelOf } from "../fields.js";
import { abilityIcon } from "../icon.js";
import { padButtonLabel } from "../input/gamepad.js";
import { keyLabel } from "../input/keyboard.js";

/** A cooldown's shade moves in this many steps, since each one repaints the slot. */
const SHADE_STEPS = 24;
/** With more, the slots are smaller. */
const FEW = 6;

/** The hero's abilities with their costs and cooldowns, and the game's own buttons. All can be pressed. */
export class AbilityBar {
  element = make("ol", { id: "abilities" });
  /** @type {HTMLElement[]} */
  #slots = [];
  #game;
  #touch;
  #lay = whenChanged(
    (
      /** @type {[Ability[], string[], ScriptButton[], Device]} */ [
        abilities,
        keys,
        buttons,
        device,
      ],
    ) => {
      this.#slots = abilities.map((ability, slot) => this.#ability(ability, slot, keys[slot]));
      this.element.replaceChildren(
        ...this.#slots,
        ...buttons.map((each) => this.#button(each, device)),
      );
      this.element.classList.toggle("many", this.element.children.length > FEW);
    },
  );

  /**
   * @param {Game} game
   * @param {Touch} touch
   */
  constructor(game, touch) {
    this.#game = game;
    this.#touch = touch;
    // An icon's file may have changed, though no ability has.
    game.on("welcome", () => this.#lay([[], [], [], "keyboard"]));
  }

  /**
   * @param {Own} own
   * @param {Entity | null} hero
   * @param {ScriptButton[]} buttons
   * @param {Devices} devices
   */
  update({ abilities, cooldowns, mana }, hero, buttons, { device, pad }) {
    const keys = device === "gamepad" ? pad.labels : abilities.map((_, slot) => keyLabel(slot));
    this.#lay([abilities, keys, buttons, device]);
    abilities.forEach(({ name, windup, channel = 0, cooldown, cost = 0 }, slot) => {
      const isChannelled = channel > 0 && hero?.ability === name;
      const left = isChannelled
        ? 0
        : Math.min((cooldowns[name] ?? 0) / (windup + cooldown || 1), 1);
      const shade = Math.ceil(left * SHADE_STEPS) / SHADE_STEPS;
      this.#slots[slot]?.style.setProperty("--ready", `${1 - shade}turn`);
      this.#slots[slot]?.classList.toggle("cooling", left > 0);
      this.#slots[slot]?.classList.toggle("unaffordable", cost > mana && !isChannelled);
      this.#slots[slot]?.classList.toggle("channelled", isChannelled);
    });
  }

  /**
   * @param {Ability} ability
   * @param {number} slot
   */
  #ability(ability, slot, key = "") {
    const icon = abilityIcon(this.#game, ability);
    const cost = make("span", { className: "cost" }, ability.cost ? String(ability.cost) : "");
    const item = this.#item([icon, cost], ability.auto ? "Auto" : key, labelOf(ability));
    item.onpointerdown = (event) => {
      // Or a drag with the mouse would be taken for a click on the world.
      item.setPointerCapture(event.pointerId);
      this.#touch.aim(event, slot);
    };
    return item;
  }

  /**
   * @param {ScriptButton} button
   * @param {Device} device
   */
  #button({ key, label, bit }, device) {
    const face = make("b", {}, [...label][0] ?? "");
    const item = this.#item([face], device === "gamepad" ? padButtonLabel(bit) : key, label);
    item.onpointerdown = (event) => this.#touch.hold(event, { bit });
    return item;
  }

  /**
   * @param {HTMLElement[]} face
   * @param {string} key
   * @param {string} label
   */
  #item(face, key, label) {
    return make(
      "li",
      { title: label },
      make("div", { className: "slot" }, ...face, make("kbd", {}, key)),
      make("span", {}, label),
    );
  }
}
