/** @import { Snapshot } from "../sdk/index.js" */
/** @import { Catalog } from "./catalog.js" */

/** Seconds for which a press waits for its ability, or for the hero to finish another. */
const PATIENCE = 0.3;

/** When the hero's abilities are ready, worked out from the blows that it is seen to strike. */
export class Cooldowns {
  #hero;
  #tickRate;
  #slots;

  /** @param {Catalog} catalog */
  constructor({ welcome, heroAbilities }) {
    this.#hero = welcome.hero;
    this.#tickRate = welcome.tick_rate;
    this.#slots = heroAbilities.map((ability) => ({
      ability,
      struck: -Infinity,
      pressed: -Infinity,
    }));
  }

  /** @param {Snapshot} snapshot */
  observe({ tick, events }) {
    for (const event of events) {
      if (event.type !== "attack" || event.by !== this.#hero) continue;
      const slot = this.#slots.find(({ ability }) => ability.name === event.ability);
      if (slot) Object.assign(slot, { struck: tick, pressed: -Infinity });
    }
  }

  /**
   * For each slot, from 0 at its blow to 1 when it is ready.
   * @param {number} tick
   */
  readiness(tick) {
    return this.#slots.map(({ ability, struck }) => {
      const ticks = ability.cooldown * this.#tickRate;
      return ticks > 0 ? Math.min(Math.max((tick - struck) / ticks, 0), 1) : 1;
    });
  }

  /**
   * The one ability to ask for in this tick. Of those wanted, a ready one goes before one that is
   * cooling down, so that holding the attack button never blocks the others.
   * @param {number[]} pressed Slots, the most wanted first.
   * @param {number} tick
   */
  choose(pressed, tick) {
    this.#slots.forEach((slot, index) => {
      if (pressed.includes(index)) slot.pressed = tick;
    });
    const waiting = this.#slots.flatMap((slot, index) =>
      tick - slot.pressed <= PATIENCE * this.#tickRate && !pressed.includes(index) ? [index] : [],
    );
    const wanted = [...waiting, ...pressed].filter((index) => index < this.#slots.length);
    const readiness = this.readiness(tick);
    const chosen = wanted.find((index) => readiness[index] === 1) ?? wanted.at(-1);
    return chosen === undefined ? undefined : this.#slots[chosen]?.ability.name;
  }
}
