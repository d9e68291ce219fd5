// Ground targeting: an ability that lands at a point is aimed while it is held, and cast when it is
// let go. So a tap casts it at once.

/** @import { Ability, Entity, GameMap, Point } from "../sdk/index.js" */
import { clearance } from "./sight.js";

/** Milliseconds for which a cast keeps its point, which cover the SDK's wait for a cooldown. */
const KEEP = 400;

/**
 * An ability that is being aimed, and where it would land.
 * @typedef {{ability: Ability, at: Point}} Preview
 */

/**
 * The first ability is the one that is held down, and a channel may need holding too.
 * @param {Ability} ability
 * @param {number} slot
 */
export function castsOnRelease({ origin, hold, look }, slot) {
  if (hold || look?.cast === "press") return false;
  return look?.cast === "release" || (origin === "aim" && slot > 0);
}

/**
 * Where the server will put an ability that is aimed so far in a direction.
 * @param {GameMap} map
 * @param {Entity} hero
 * @param {Ability} ability
 * @param {number} angle In radians.
 * @param {number} distance
 * @returns {Point}
 */
export function landing(map, hero, { range }, angle, distance) {
  const far = clearance(map, hero, angle, Math.min(distance, hero.radius + range));
  return { x: hero.x + Math.cos(angle) * far, y: hero.y + Math.sin(angle) * far };
}

export class Aiming {
  /** @type {Preview | null} */
  preview = null;
  /** Whether the one in the preview is cast when it is let go. */
  #waits = false;
  /** @type {Point | null} That of the last cast. */
  #point = null;
  #until = 0;
  /** Whether the point is that of an ability that was let go. */
  #isReleased = false;

  /**
   * @param {object} held
   * @param {Ability[]} held.abilities The hero's.
   * @param {number[]} held.slots Those that are held, the most wanted first.
   * @param {boolean} held.isCancelled Whether what was let go is not to be cast.
   * @param {(ability: Ability) => Point} locate Where the player aims an ability.
   * @param {number} now
   * @returns {{use: Ability[], at: Point | null}} What to ask of the hero.
   */
  update({ abilities, slots, isCancelled }, locate, now) {
    /** @param {Ability} ability */
    const waits = (ability) => castsOnRelease(ability, abilities.indexOf(ability));
    const held = slots.flatMap((slot) => abilities[slot] ?? []);
    const use = held.filter((ability) => !waits(ability));

    const before = this.preview;
    const isLetGo = before && !held.some(({ name }) => name === before.ability.name);
    if (isLetGo && this.#waits && !isCancelled) {
      use.unshift(before.ability);
      [this.#point, this.#until, this.#isReleased] = [before.at, now + KEEP, true];
    }
    // It stays with one ability until that is let go.
    const aimed =
      held.find((it) => this.#waits && it.name === before?.ability.name) ??
      held.find((it) => waits(it) || it.origin === "aim");
    this.preview = aimed ? { ability: aimed, at: locate(aimed) } : null;
    this.#waits = aimed !== undefined && waits(aimed);

    // One that is cast while it is held keeps its point too, since a tap is over before it begins.
    const fired = use.find(({ origin }) => origin === "aim");
    if (fired && !(this.#isReleased && now < this.#until)) {
      [this.#point, this.#until, this.#isReleased] = [locate(fired), now + KEEP, false];
    }
    return { use, at: now < this.#until ? this.#point : null };
  }
}
