// The own hero's abilities, mana and named effects, in ticks and units.

/** @import { Mana } from "../wire/own.js" */
/** @import { Ability, Effect, Welcome } from "../../types.js" */
import { toUnits } from "../wire/units.js";

/**
 * One of the hero's abilities, with these in ticks and units.
 * @typedef {object} Timing
 * @property {number} windup
 * @property {number} channel
 * @property {number} every
 * @property {number} recovery From the blow, or a channel's end, until it can be begun again.
 * @property {{range: number, ticks: number} | null} dash
 * @property {Effect[]} boons What it lays on its user.
 * @property {boolean} isDirect Whether it leaves from its user at the blow, and only as aimed.
 * @typedef {Omit<Ability, keyof Timing> & Timing} Skill
 */

/**
 * By effect, how high it is stacked, and its last tick.
 * @typedef {Map<Effect, {stacks: number, ends: number}>} Borne
 */

/**
 * @param {Ability} ability
 * @param {Welcome} welcome
 * @returns {Skill}
 */
export function skillOf(ability, { tick_rate, effects = [] }) {
  const { shape, range, speed = 0, origin, delay, linger, turn, homing } = ability;
  const ticks = (seconds = 0) => Math.round(seconds * tick_rate);
  const step = Math.max(toUnits(speed / tick_rate), 1);
  const dash = { range: toUnits(range), ticks: Math.max(Math.ceil(toUnits(range) / step), 1) };
  const isPlaced = origin || delay || linger;
  const isOnUser = !isPlaced && (ability.affects === "self" || ability.include_self);
  return {
    ...ability,
    windup: ticks(ability.windup),
    channel: ticks(ability.channel),
    every: ticks(ability.every),
    recovery: Math.max(ticks(ability.cooldown), 1),
    dash: shape === "dash" ? dash : null,
    boons: effects.filter(({ name }) => isOnUser && ability.effects?.includes(name)),
    isDirect: !(isPlaced || turn || homing),
  };
}

/**
 * The thousandths that there are in a tick.
 * @param {Mana} mana
 * @param {number} tick
 * @param {number} tickRate
 */
export const manaAt = ({ amount, since, max, regen }, tick, tickRate) =>
  Math.min(amount + Math.floor((regen * Math.max(tick - since, 0)) / tickRate), max * 1000);

/**
 * @param {Borne} borne
 * @param {Effect} effect
 * @param {number} tick
 * @param {number} tickRate
 */
export function lay(borne, effect, tick, tickRate) {
  const { stacking, max_stacks, seconds } = effect;
  const old = borne.get(effect);
  const { stacks, ends } = old && old.ends > tick ? old : { stacks: 0, ends: tick };
  if (stacks > 0 && stacking === "ignore") return;
  const ticks = Math.round((seconds ?? Infinity) * tickRate);
  borne.set(effect, {
    stacks: stacking === "stack" ? Math.min(stacks + 1, max_stacks) : 1,
    ends: stacking === "extend" ? Math.min(ends + ticks, tick + ticks * max_stacks) : tick + ticks,
  });
}

/**
 * The millionths of its speed that these leave a hero in a tick: the strongest slow by the
 * strongest haste.
 * @param {Borne} borne
 * @param {number} tick
 */
export function speedUnder(borne, tick) {
  const shares = [...borne].map(([{ speed = 1, root, stun }, { stacks, ends }]) => {
    const share = root || stun ? 0 : 1000 + Math.round((speed - 1) * 1000) * stacks;
    return ends < tick ? 1000 : Math.min(Math.max(share, 0), 4000);
  });
  return Math.min(1000, ...shares) * Math.max(1000, ...shares);
}
