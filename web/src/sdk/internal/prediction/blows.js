/** @import { Skill } from "./skills.js" */
/** @import { Ground } from "../ground/ground.js" */
/** @import { GameEvent, Snapshot } from "../wire/replica.js" */
/** @import { Area, Entity, Welcome } from "../../types.js" */
import { beamOf, Shots } from "./shots.js";

// In milliseconds.
/** How long an ability is asked for again, in case the server had it not quite ready. */
const INSIST = 100;
/** How far from its predicted time a blow of the server's is taken for the same one. */
const SAME_BLOW = 250;

/**
 * Whether the SDK draws its bolts or its beam itself. A channel's beam is the predictor's to draw.
 * @param {Skill} skill
 */
const standsIn = ({ isDirect, channel }) => isDirect && !channel;

/**
 * Announces the own hero's blows when they are drawn, which is before the server has heard of
 * them, and keeps the server's word of the same blows from being announced again.
 */
export class Blows {
  /**
   * For the caller to take.
   * @type {(GameEvent | (Area & {type: "land"}))[]}
   */
  events = [];
  shots = new Shots();
  /**
   * Those that fell in the last beat.
   * @type {Area[]}
   */
  beams = [];
  #welcome;
  #period;
  /**
   * The abilities that were predicted to begin, with the beat of each blow.
   * @type {{skill: Skill, falls: number, isConfirmed?: boolean}[]}
   */
  #swings = [];
  /** The ids of the server's bolts and areas that shots and beams stand in for. */
  #replaced = new Set();

  /** @param {Welcome} welcome */
  constructor(welcome) {
    this.#welcome = welcome;
    this.#period = 1000 / welcome.tick_rate;
  }

  /**
   * @param {Skill} skill
   * @param {number} beat
   */
  begin(skill, beat) {
    // A correction can put a start off by a beat, which is then predicted a second time.
    const last = this.#swings.findLast((swing) => swing.skill.name === skill.name);
    if (last && beat < last.falls + skill.recovery / 2) return;
    this.#swings.push({ skill, falls: beat + skill.windup });
  }

  /**
   * Drops those of the blows that have yet to fall that the server has called off.
   * @param {number} beat
   * @param {(skill: Skill) => boolean} isOff
   */
  interrupt(beat, isOff) {
    this.#swings = this.#swings.filter(({ skill, falls }) => falls <= beat || !isOff(skill));
  }

  /**
   * The ability to ask for again, if any.
   * @param {number} beat
   */
  insistOn(beat) {
    const { skill, falls = 0 } = this.#swings.at(-1) ?? {};
    // Only one that is slow to come round, or one press could strike twice.
    const isSlow = skill && (skill.windup + skill.recovery) * this.#period > 3 * INSIST;
    return isSlow && (beat - falls + skill.windup) * this.#period < INSIST ? skill.name : undefined;
  }

  /**
   * Announces the blows of a beat that has just ended.
   * @param {number} beat
   * @param {Entity} hero As it is drawn.
   * @param {Ground} ground
   */
  fall(beat, hero, ground) {
    this.beams = [];
    const { id: by, x, y, facing: aim, team } = hero;
    for (const { skill } of this.#swings.filter(({ falls }) => falls === beat)) {
      this.events.push({ type: "attack", x, y, by, ability: skill.name, aim });
      if (!standsIn(skill)) continue;
      if (skill.shape === "line") this.beams.push(beamOf(skill, hero, ground));
      if (skill.shape !== "bolt") continue;
      const enemies = this.#welcome.teams.find(({ name }) => name === team)?.hostile ?? [];
      this.shots.shoot(skill, hero, skill.affects === "allies" ? [team] : enemies);
    }
    for (const beam of this.beams) this.events.push({ ...beam, type: "land" });
  }

  /**
   * Takes out of a snapshot what has been predicted.
   * @param {Snapshot} snapshot
   * @param {number} beat That which was predicted to be its tick.
   */
  sift(snapshot, beat) {
    const slack = Math.max(SAME_BLOW / this.#period, 1);
    const { hero } = this.#welcome;
    this.#swings = this.#swings.filter(({ falls }) => falls >= beat - slack);
    /** @type {string[]} */
    const foreseen = [];
    snapshot.events = snapshot.events.filter((event) => {
      if (event.type === "bolt_end") return !this.#replaced.has(event.bolt);
      if (event.type !== "attack" || event.by !== hero) return true;
      const swing = this.#swings.find(
        (it) => it.skill.name === event.ability && it.falls <= beat + slack && !it.isConfirmed,
      );
      if (!swing) return true;
      swing.isConfirmed = true;
      if (standsIn(swing.skill)) foreseen.push(event.ability);
      return false;
    });
    const replaced = [...snapshot.bolts, ...snapshot.areas].filter(
      ({ id, by, ability }) =>
        this.#replaced.has(id) || (by === hero && foreseen.includes(ability)),
    );
    this.#replaced = new Set(replaced.map(({ id }) => id));
    snapshot.bolts = snapshot.bolts.filter(({ id }) => !this.#replaced.has(id));
    snapshot.areas = snapshot.areas.filter(({ id }) => !this.#replaced.has(id));
  }
}
