// Turns a player's wishes into the hero's controls.

/** @import { Entity, Frame, Game, Point } from "../sdk/index.js" */
/** @import { Catalog } from "./catalog.js" */
/** @import { Wish } from "./input/wish.js" */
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
  steer(catalog, frame, { move, aim, slots, buttons }, pointed) {
    const [game, { hero }, now] = [this.#game, frame, performance.now()];
    if (!hero) return;
    const wanted = slots.flatMap((slot) => game.own.abilities[slot] ?? []);
    if (pointed) aim ??= angleOf([pointed.x - hero.x, pointed.y - hero.y]);

    // With no aim, a dash goes the way that the hero walks, and a blow to the nearest foe.
    const [first] = wanted;
    if (first && aim === null) {
      /** @param {Entity} other */
      const isFair = (other) =>
        catalog.sideOf(other) === "foe" && other.state !== "dead" && isClear(game.map, hero, other);
      const dodges = first.shape === "dash" && !isStill(move);
      const foe = dodges ? undefined : around(frame, ASSIST_RANGE).find(isFair);
      this.#assist = { target: foe?.id, until: now + ASSIST_MILLISECONDS + first.windup * 1000 };
    }
    const target = aim === null && now < this.#assist.until ? this.#assist.target : undefined;
    game.control({ move, aim, buttons, target, use: wanted.map(({ name }) => name) });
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
