// What the server does with a hero in one tick, as far as a client can know it.

/** @import { Body, Gait, Motion, Rush } from "./movement.js" */
/** @import { OwnHero } from "../wire/own.js" */
/** @import { Borne, Skill } from "./skills.js" */
/** @import { Entity } from "../../types.js" */
/** @import { Vector } from "./vector.js" */
import { carry, walk } from "./movement.js";
import { lay, manaAt, speedUnder } from "./skills.js";
import { UNITS_PER_TILE } from "../wire/units.js";
import { atMost, fromDegrees, minus, same, withLength, ZERO } from "./vector.js";

/**
 * What a snapshot settles until the next one.
 * @typedef {object} Rules
 * @property {Body} body
 * @property {Gait} gait
 * @property {number} tickRate
 * @property {number} step
 * @property {OwnHero["paces"]} paces
 * @property {Borne} borne The named effects of which `step` and `paces` take account.
 * @property {Skill[]} skills
 * @property {number} recovers The first tick in which it is not dead, staggered or stunned.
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

/**
 * An ability that is being wound up or channelled.
 * @typedef {object} Cast
 * @property {Skill} skill
 * @property {number} falls The tick of its first blow.
 * @property {Vector} [mark]
 * @property {Vector} [move] That of the input that began it.
 */

/**
 * How far one input moves a hero in a tick, as the server has told it.
 * @param {Rules} rules
 * @param {number} tick
 */
export const toldStep = ({ step, paces }, tick) =>
  paces.findLast(([from]) => from <= tick)?.[1] ?? step;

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
  #mana;
  #borne;
  /**
   * The last input that began an ability.
   * @type {Intent | null}
   */
  begunBy = null;

  /**
   * @param {Rules} rules
   * @param {OwnHero} own
   * @param {Vector} facing
   * @param {Pick<Entity, "ability" | "effects">} entity
   */
  constructor(rules, own, facing, { ability, effects }) {
    const { at, boundFor, rush, readyAt, channelEnds } = own;
    this.#rules = rules;
    this.#mana = own.mana;
    this.#borne = rules.borne;
    /** @type {Motion} */
    this.motion = { at, boundFor };
    /** @type {Rush | null} */
    this.rush = rush;
    /** Whether its last rush is a roll. */
    this.dodges = effects?.includes("dodge");
    this.facing = facing;
    this.readyAt = new Map(rules.skills.map(({ name }, index) => [name, readyAt[index] ?? 0]));
    const skill = this.#skill(ability);
    const ends = skill && (channelEnds || (this.readyAt.get(skill.name) ?? 0) - skill.recovery);
    /** @type {Cast | null} */
    this.cast = skill ? { skill, falls: (ends ?? 0) - skill.channel } : null;
  }

  /**
   * Its mana in a tick that it has yet to run, or has just run.
   * @param {number} tick
   */
  mana(tick) {
    return manaAt(this.#mana, tick, this.#rules.tickRate) / 1000;
  }

  /**
   * Whether it has the mana for an ability, and no root holds it back.
   * @param {Skill} skill
   * @param {number} tick
   */
  canUse({ cost = 0, dash }, tick) {
    return cost <= this.mana(tick) && !(dash && this.#has("root", tick));
  }

  /**
   * The ability that it channels in a tick, if any.
   * @param {number} tick
   */
  channelled(tick) {
    const { cast } = this;
    return cast?.skill.channel && cast.falls < tick ? cast.skill : undefined;
  }

  /**
   * Runs one tick in the server's order: a rush goes on, inputs are obeyed, and a blow falls.
   * @param {number} tick
   * @param {Intent[]} intents
   */
  run(tick, intents) {
    const { body, recovers, isPaused } = this.#rules;
    if (isPaused) return;
    if (this.rush?.ticks) {
      const { at, rush } = carry(body, this.motion.at, this.rush);
      this.motion = { at, boundFor: null };
      this.rush = rush;
    } else {
      this.rush = null;
      const canAct = tick >= recovers && !this.#has("stun", tick);
      if (canAct) for (const intent of intents) this.#obey(tick, intent);
    }
    if (this.cast && this.cast.falls <= tick) this.#strike(this.cast, tick);
  }

  /**
   * @param {number} tick
   * @param {Intent} intent
   */
  #obey(tick, intent) {
    const { body, gait } = this.#rules;
    this.motion = walk(body, this.motion, gait, this.#step(tick), intent.move);
    this.#face(aimOf(this.motion.at, intent));
    const skill = this.#skill(intent.use);
    const isReady =
      skill && (this.readyAt.get(skill.name) ?? 0) <= tick && this.canUse(skill, tick);
    const channelled = this.channelled(tick);
    const isLetGo = channelled?.hold && channelled !== skill;
    if (channelled && (isLetGo || (isReady && skill.dash))) this.#finish(channelled, tick);
    if (!isReady || this.cast) return;
    const falls = tick + skill.windup;
    this.readyAt.set(skill.name, falls + skill.channel + skill.recovery);
    this.#spend(skill.cost, tick);
    this.begunBy = intent;
    // An automatic ability leaves the hands free.
    if (!skill.auto) this.cast = { skill, falls, mark: intent.mark, move: intent.move };
  }

  /**
   * @param {Cast} cast
   * @param {number} tick
   */
  #strike({ skill, falls, mark, move = ZERO }, tick) {
    const { dash, dodge, channel, every, upkeep = 0 } = skill;
    if (channel && tick > falls) {
      const isBlow = (tick - falls) % every === 0;
      if (tick >= falls + channel || (isBlow && upkeep > this.mana(tick)))
        this.#finish(skill, tick);
      if (!isBlow || !this.cast) return;
      this.#spend(upkeep, tick);
    }
    if (!channel) this.cast = null;
    if (mark && (!channel || tick === falls)) this.#face(minus(mark, this.motion.at));
    if (dash && !this.#has("root", tick)) {
      if (dodge) this.#face(move);
      this.rush = { left: withLength(this.facing, dash.range), ticks: dash.ticks };
      this.dodges = dodge;
    }
    for (const effect of skill.boons) {
      lay((this.#borne = new Map(this.#borne)), effect, tick, this.#rules.tickRate);
    }
  }

  /**
   * Ends a channel.
   * @param {Skill} skill
   * @param {number} tick
   */
  #finish({ name, recovery }, tick) {
    this.cast = null;
    this.readyAt.set(name, tick + recovery);
  }

  /**
   * @param {number | undefined} cost
   * @param {number} tick
   */
  #spend(cost, tick) {
    if (!cost) return;
    const amount = manaAt(this.#mana, tick, this.#rules.tickRate) - cost * 1000;
    this.#mana = { ...this.#mana, amount, since: tick };
  }

  /**
   * The told step, changed by the effects that it has laid on itself since.
   * @param {number} tick
   */
  #step(tick) {
    const [step, { borne }] = [toldStep(this.#rules, tick), this.#rules];
    if (borne === this.#borne) return step;
    return Math.floor((step * speedUnder(this.#borne, tick)) / (speedUnder(borne, tick) || 1));
  }

  /**
   * @param {"root" | "stun"} part
   * @param {number} tick
   */
  #has(part, tick) {
    return [...this.#borne].some(([effect, { ends }]) => effect[part] && tick <= ends);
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
