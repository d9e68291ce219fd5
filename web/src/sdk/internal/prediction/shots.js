/** @import { GameEvent } from "../wire/replica.js" */
/** @import { Ability, Area, Bolt, Entity } from "../../types.js" */
/** @import { Ground } from "../ground/ground.js" */

/** Tiles between two tests of what a bolt has met. */
const PROBE = 0.1;

/**
 * @typedef {object} Shot
 * @property {Bolt} bolt
 * @property {number} speed
 * @property {number} left Tiles that it has yet to fly.
 * @property {number} pierce
 * @property {string[]} teams Those that it hits.
 * @property {Set<number>} struck
 */

/**
 * The own hero's bolts, flown from the moment that their blow is drawn. The server judges them
 * against what was on the screen, so this is where they really are. They only stand in for the
 * server's bolts, under negative ids: hits are the server's alone.
 */
export class Shots {
  /** @type {Shot[]} */
  flying = [];
  #lastId = 0;

  /**
   * @param {Ability} ability
   * @param {Entity} hero
   * @param {string[]} teams
   */
  shoot({ name, range, speed = 0, count = 1, spread = 0, pierce = 0 }, hero, teams) {
    const { id: by, x, y, facing, radius } = hero;
    // In a full circle the first and the last would be the same bolt.
    const gap = spread / (spread < 360 ? count - 1 || 1 : count);
    const first = spread < 360 ? facing - (gap * (count - 1)) / 2 : facing;
    for (let nth = 0; nth < count; nth++) {
      const angle = ((first + nth * gap) * Math.PI) / 180;
      /** @type {[number, number]} */
      const velocity = [Math.cos(angle) * speed, Math.sin(angle) * speed];
      const bolt = { id: --this.#lastId, by, ability: name, x, y, velocity };
      this.flying.push({ bolt, speed, left: radius + range, pierce, teams, struck: new Set() });
    }
  }

  /**
   * @param {number} seconds
   * @param {Ground} ground
   * @param {Map<number, Entity>} entities
   * @param {{push: (event: GameEvent) => void}} events Gets a `bolt_end` for each that is stopped.
   */
  fly(seconds, ground, entities, events) {
    this.flying = this.flying.filter((shot) => {
      const { bolt, speed, teams, struck } = shot;
      let { x, y } = bolt;
      const distance = Math.min(speed * seconds, shot.left);
      const probes = Math.ceil(distance / PROBE);
      for (let probe = 0; probe < probes; probe++) {
        x += (bolt.velocity[0] * distance) / speed / probes;
        y += (bolt.velocity[1] * distance) / speed / probes;
        for (const it of entities.values()) {
          const isPrey = it.health > 0 && it.id !== bolt.by && teams.includes(it.team);
          if (isPrey && Math.hypot(it.x - x, it.y - y) <= it.radius) struck.add(it.id);
        }
        if (struck.size > shot.pierce || ground.stopsShots(x, y)) {
          events.push({ type: "bolt_end", x, y, bolt: bolt.id });
          return false;
        }
      }
      shot.bolt = { ...bolt, x, y };
      return (shot.left -= distance) > 0;
    });
  }
}

/**
 * A beam of the own hero's, from where that is drawn to the first wall.
 * @param {Ability} ability
 * @param {Entity} hero
 * @param {Ground} ground
 * @returns {Area}
 */
export function beamOf({ name, range, width = 0 }, { id: by, x, y, facing: aim, radius }, ground) {
  const [across, down] = [Math.cos((aim * Math.PI) / 180), Math.sin((aim * Math.PI) / 180)];
  let reach = 0;
  while (reach < radius + range && !ground.stopsShots(x + across * reach, y + down * reach)) {
    reach = Math.min(reach + PROBE, radius + range);
  }
  const times = { age: 0, delay: 0, linger: 0 };
  return { id: -by, by, ability: name, x, y, aim, reach, width, follows: false, ...times };
}
