// An effect looks as its game file says. What that leaves out is worked out from what it does.

/** @import { Effect, Entity } from "../sdk/index.js" */
/** @import { Pending } from "./sprites/sprite.js" */
import { EMBER, FROST, GOLD, HEALING, SIDE_COLORS } from "./art/palette.js";
import { colorOf, labelOf, textOf } from "./fields.js";

/** @typedef {{figure: string, color: string, label: string, art?: Pending, effect?: Effect}} Mark */

/** @type {(figure: string, color: string, label?: string) => Mark} */
const mark = (figure, color, label = "") => ({ figure, color, label });

/**
 * By an entry of an entity's `effects`, the most telling first: its mark, and whether a named
 * effect gives it.
 * @type {[string, Mark, (effect: Effect) => unknown][]}
 */
const PARTS = [
  ["stun", mark("stars", GOLD, "Stunned"), (it) => it.stun],
  ["root", mark("vines", "#8fcf5a", "Rooted"), (it) => it.root],
  ["shield", mark("shield", "#8fc7ff", "Shielded"), (it) => it.shield],
  ["taunt", mark("anger", SIDE_COLORS.foe, "Taunted"), (it) => it.taunt],
  ["damage", mark("flames", EMBER, "Losing health"), (it) => it.damage],
  ["heal", mark("crosses", HEALING, "Healing"), (it) => it.heal],
  ["slow", mark("ice", FROST, "Slowed"), (it) => it.root || (it.speed ?? 1) < 1],
  ["haste", mark("streaks", "#fff3b0", "Hastened"), (it) => (it.speed ?? 1) > 1],
];
const STAGGER = mark("stars", GOLD);

/** @param {Effect} effect */
function usualMark(effect) {
  const { name, damage, damage_dealt = 1, damage_taken = 1 } = effect;
  if (damage && /poison|venom|acid|plague/i.test(name)) return mark("bubbles", "#9be564");
  const part = PARTS.find(([, , gives]) => gives(effect));
  if (part) return part[1];
  if (damage_dealt === damage_taken) return mark("sparkles", "#e3d2ff");
  return damage_dealt > damage_taken ? mark("up", "#ffb45e") : mark("down", "#c98bff");
}

/** The marks of one game's effects. */
export class Ailments {
  #named;

  /**
   * @param {Effect[]} effects
   * @param {(effect: Effect) => Pending | undefined} [artOf]
   */
  constructor(effects = [], artOf) {
    this.#named = new Map(
      effects.map((effect) => {
        const [{ figure, color }, { look }] = [usualMark(effect), effect];
        const own = mark(textOf(look?.figure) || figure, colorOf(look?.color) ?? color);
        return [effect.name, { ...own, label: labelOf(effect), art: artOf?.(effect), effect }];
      }),
    );
  }

  /**
   * A mark for each of an entity's named effects, and for whatever else is at work on it.
   * @param {Entity} entity
   * @returns {(Mark & {stacks?: number, left?: number | null})[]}
   */
  of({ effects, statuses, state }) {
    if (!effects && !statuses && state !== "stagger") return [];
    const named = (statuses ?? []).flatMap((status) => {
      const known = this.#named.get(status.name);
      return known ? { ...status, ...known } : [];
    });
    const others = PARTS.filter(
      ([part, , gives]) => effects?.includes(part) && !named.some(({ effect }) => gives(effect)),
    );
    const reels = state === "stagger" && !effects?.includes("stun");
    const marks = [...named, ...others.map(([, usual]) => usual), ...(reels ? [STAGGER] : [])];
    return marks.filter(({ figure }) => figure !== "none");
  }
}
