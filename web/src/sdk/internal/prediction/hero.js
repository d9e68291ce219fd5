// What the server does with a hero in one tick, as far as a client can know it.

/** @import { Body, Gait, Motion, Rush } from "./movement.js" */
/** @import { OwnHero } from "../wire/own.js" */
/** @import { Ability } from "../../types.js" */
/** @import { Vector } from "./vector.js" */
import { carry, walk } from "./movement.js";
import { toUnits, UNITS_PER_TILE } from "../wire/units.js";
import { atMost, fromDegrees, minus, same, withLength, ZERO } from "./vector.js";

/**
 * One of the hero's abilities, with these in ticks and units.
 * @typedef {object} Timing
 * @property {number} windup
 * @property {number} recovery From the blow until it can be begun again.
 * @property {{range: number, ticks: number} | null} dash
 * @typedef {Omit<Ability, "windup"> & Timing} Skill
 */

/**
 * What a snapshot settles until the next one.
 * @typedef {object} Rules
 * @property {Body} body
 * @property {Gait} gait
 * @property {number} step
 * @property {Skill[]} skills
 * @property {boolean} isHelpless Dead or staggered.
 * @property {boolean} isPaused
 */

/**
 * What one input asks of the hero.
 * @typedef {object} Intent
 * @property {Vector} move
 * @property {number} [aim]
 * @property {Vector} [at] The point to aim at.
 * @property {Vector} [mark] Where the target is drawn.
 * @property {string} [use]
 */

/** @typedef {{skill: Skill, falls: number, mark?: Vector}} Cast */

/**
 * @param {Ability} ability
 * @param {number} tickRate
 * @returns {Skill}
 */
export function skillOf(ability, tickRate) {
  const { shape, range, speed = 0, windup, cooldown } = ability;
  const step = Math.max(toUnits(speed / tickRate), 1);
  const dash = { range: toUnits(range), ticks: Math.max(Math.ceil(toUnits(range) / step), 1) };
  return {
    ...ability,
    windup: Math.round(windup * tickRate),
    recovery: Math.max(Math.round(cooldown * tickRate), 1),
    dash: shape === "dash" ? dash : null,
  };
}

/**
 * The way that an input turns a hero who stands at `from`; zero if it does not.
 * @param {Vector} from
 * @param {Intent} intent
 */
export function aimOf(from, { move, aim, at, mark = at }) {
  if (mark) return atMost(minus(mark, from), UNITS_PER_TILE);
  return atMost(aim === undefined ? move : fromDegrees(aim), UNITS_PER_TILE);
}

/** A hero that is run on from a snapshot. */
export class Hero {
  #rules;
  /**
   * The last input that began an ability.
   * @type {Intent | null}
   */
  begunBy = null;

  /**
   * @param {Rules} rules
   * @param {OwnHero} own
   * @param {Vector} facing
   * @param {string | undefined} windingUp
   */
  constructor(rules, { at, boundFor, rush, readyAt }, facing, windingUp) {
    this.#rules = rules;
    /** @type {Motion} */
    this.motion = { at, boundFor };
    /** @type {Rush | null} */
    this.rush = rush;
    this.facing = facing;
    this.readyAt = new Map(rules.skills.map(({ name }, index) => [name, readyAt[index] ?? 0]));
    const skill = this.#skill(windingUp);
    /** @type {Cast | null} */
    this.cast = skill
      ? { skill, falls: (this.readyAt.get(skill.name) ?? 0) - skill.recovery }
      : null;
  }

  /**
   * Runs one tick in the server's order: a rush goes on, inputs are obeyed, and a blow falls.
   * @param {number} tick
   * @param {Intent[]} intents
   */
  run(tick, intents) {
    const { body, isHelpless, isPaused } = this.#rules;
    if (isPaused) return;
    if (this.rush?.ticks) {
      const { at, rush } = carry(body, this.motion.at, this.rush);
      this.motion = { at, boundFor: null };
      this.rush = rush;
    } else {
      this.rush = null;
      if (!isHelpless) for (const intent of intents) this.#obey(tick, intent);
    }
    if (this.cast && this.cast.falls <= tick) this.#strike(this.cast);
  }

  /**
   * @param {number} tick
   * @param {Intent} intent
   */
  #obey(tick, intent) {
    const { body, gait, step } = this.#rules;
    this.motion = walk(body, this.motion, gait, step, intent.move);
    this.#face(aimOf(this.motion.at, intent));
    const skill = this.#skill(intent.use);
    if (!skill || this.cast || (this.readyAt.get(skill.name) ?? 0) > tick) return;
    const falls = tick + skill.windup;
    this.readyAt.set(skill.name, falls + skill.recovery);
    this.begunBy = intent;
    // An automatic ability leaves the hands free.
    if (!skill.auto) this.cast = { skill, falls, mark: intent.mark };
  }

  /** @param {Cast} cast */
  #strike({ skill: { dash }, mark }) {
    this.cast = null;
    if (mark) this.#face(minus(mark, this.motion.at));
    if (dash) this.rush = { left: withLength(this.facing, dash.range), ticks: dash.ticks };
  }

  /** @param {Vector} way */
  #face(way) {
    if (!same(way, ZERO)) this.facing = way;
  }

  /** @param {string | undefined} name */
  #skill(name) {
    return this.#rules.skills.find((skill) => skill.name === name);
  }
}
