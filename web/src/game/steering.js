// Turns a player's wishes into the hero's controls.

/** @import { Ability, Entity, Frame, Game, Point } from "../sdk/index.js" */
/** @import { Catalog } from "./catalog.js" */
/** @import { Wish } from "./input/wish.js" */
import { Aiming, landing } from "./aiming.js";
import { textOf } from "./fields.js";
import { angleOf, isStill } from "./input/wish.js";
import { isClear } from "./sight.js";

/** How far off a foe may be for an attack with no aim to find it, in tiles. */
const ASSIST_RANGE = 12;
/** It keeps that foe for so long past its wind-up, since a tap ends before its blow falls. */
const ASSIST_MILLISECONDS = 500;

/**
 * From edge to edge.
 * @param {Entity} a
 * @param {Entity} b
 */
const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) - a.radius - b.radius;

/**
 * Those within a gap of the hero, the nearest first.
 * @param {Frame} frame
 * @param {number} most
 */
function around({ hero, entities }, most) {
  if (!hero) return [];
  return [...entities.values()]
    .filter((other) => other.id !== hero.id && gap(hero, other) <= most)
    .sort((a, b) => gap(hero, a) - gap(hero, b));
}

export class Steering {
  aiming = new Aiming();
  #game;
  /** @type {{target: number | undefined, until: number}} */
  #assist = { target: undefined, until: 0 };

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
  }

  /**
   * @param {Catalog} catalog
   * @param {Frame} frame The one on the screen.
   * @param {Wish} wish
   * @param {Point | null} pointed Where the mouse is on the map.
   */
  steer(catalog, frame, wish, pointed) {
    const [game, { hero }, now] = [this.#game, frame, performance.now()];
    if (!hero) return;
    const { move, slots, buttons, tilt = 1, isCancelled = false } = wish;
    const mouse = wish.aim === null ? pointed : null;
    const aim = mouse ? angleOf([mouse.x - hero.x, mouse.y - hero.y]) : wish.aim;
    /** @param {number} range */
    const nearestFoe = (range) =>
      around(frame, range).find(
        (it) => catalog.sideOf(it) === "foe" && it.state !== "dead" && isClear(game.map, hero, it),
      );

    /** @param {Ability} ability With no aim, aid lands on the hero, and harm on the nearest foe. */
    const locate = (ability) => {
      const range = hero.radius + ability.range;
      const unaided = () => (ability.affects === "enemies" ? nearestFoe(ability.range) : hero);
      const to = aim === null ? unaided() : mouse;
      const [x, y] = to ? [to.x - hero.x, to.y - hero.y] : [0, 0];
      const angle = to ? Math.atan2(y, x) : ((aim ?? hero.facing) * Math.PI) / 180;
      return landing(game.map, hero, ability, angle, to ? Math.hypot(x, y) : range * tilt);
    };
    const held = { abilities: game.own.abilities, slots, isCancelled };
    const { use, at } = this.aiming.update(held, locate, now);

    // With no aim, a dash goes the way that the hero walks, and a blow to the nearest foe.
    const [first] = use;
    if (first && aim === null) {
      const dodges = first.shape === "dash" && (first.dodge || !isStill(move));
      const foe = dodges ? undefined : nearestFoe(ASSIST_RANGE);
      this.#assist = { target: foe?.id, until: now + ASSIST_MILLISECONDS + first.windup * 1000 };
    }
    const target =
      aim === null && !at && now < this.#assist.until ? this.#assist.target : undefined;
    const names = use.map(({ name }) => name);
    game.control({ move, aim, at: at && [at.x, at.y], buttons, target, use: names });
  }
}

/**
 * What the hero would interact with now. Its text is empty if the game has not said that this
 * does anything.
 * @param {Catalog} catalog
 * @param {Frame} frame
 * @returns {{id: number, text: string} | undefined}
 */
export function promptOf(catalog, frame) {
  if (frame.hero?.state === "dead") return undefined;
  const prompts = around(frame, catalog.welcome.reach).map((entity) => {
    const lifts = catalog.kindOf(entity)?.pickup === "interact";
    return { id: entity.id, text: textOf(entity.fields.prompt, 60) || (lifts ? "Pick up" : "") };
  });
  return prompts.find(({ text }) => text) ?? prompts[0];
}
