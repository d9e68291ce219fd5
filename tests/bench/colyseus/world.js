// The peer's simulation. It writes to Colyseus's entities and views, and imports none of it.

import {
  HERO_SPEED,
  MONSTER_SPEED,
  REACH,
  REST_SECONDS,
  SIGHT,
  STEPS_PER_TILE,
  STROLL_SPEED,
  TICK_RATE,
  WANDER,
} from "./rules.js";
import { Grid, SpatialHash } from "./spatial-hash.js";

/** A monster looks for a hero once in this many ticks. */
const SENSE_TICKS = 5;

/** @import { Point } from "./spatial-hash.js" */
/** @typedef {{ add(entity: object): unknown, remove(entity: object): unknown }} View */
/** @typedef {Point & { cell: number, entity: Point, view: View | undefined }} Body */
/** @typedef {Body & { heading: Point }} Hero */
/** @typedef {Body & { home: Point, spot: Point, restUntil: number, prey?: Body }} Monster */

export class World {
  /** @type {Hero[]} */
  heroes = [];
  /** @type {Monster[]} */
  monsters = [];
  /** @type {SpatialHash<Body>} */
  #bodies;
  /** @type {SpatialHash<Body>} */
  #viewers;
  #tick = 0;
  #field;
  #grid;
  #random;

  /**
   * @param {number} field its side, in tiles
   * @param {() => number} random
   */
  constructor(field, random) {
    this.#field = field;
    this.#grid = new Grid(field);
    this.#bodies = new SpatialHash(this.#grid);
    this.#viewers = new SpatialHash(this.#grid);
    this.#random = random;
  }

  /**
   * @param {Point} entity
   * @param {View} view
   */
  addHero(entity, view) {
    const { x, y } = this.#anywhere();
    const hero = { x, y, cell: this.#grid.cellOf({ x, y }), entity, view, heading: { x: 0, y: 0 } };
    this.heroes.push(hero);
    this.#enter(hero, undefined);
    view.add(entity);
    return hero;
  }

  /** @param {Point} entity */
  addMonster(entity) {
    const home = this.#anywhere();
    /** @type {Monster} */
    const monster = {
      x: home.x,
      y: home.y,
      cell: this.#grid.cellOf(home),
      entity,
      view: undefined,
      home,
      spot: home,
      restUntil: 0,
      prey: undefined,
    };
    this.monsters.push(monster);
    this.#enter(monster, undefined);
  }

  step() {
    this.#tick++;
    for (const hero of this.heroes) this.#walk(hero, hero.heading.x, hero.heading.y, HERO_SPEED);
    this.monsters.forEach((monster, index) => {
      if ((this.#tick + index) % SENSE_TICKS === 0) {
        monster.prey = this.#viewers.nearest(monster, SIGHT);
      }
      if (monster.prey) this.#approach(monster, monster.prey, REACH, MONSTER_SPEED);
      else this.#wander(monster);
    });
  }

  /**
   * What a hero's view should hold, found without the spatial hash.
   * @param {Hero} hero
   */
  visibleTo(hero) {
    const near = [...this.heroes, ...this.monsters].filter((body) =>
      this.#grid.inView(body.cell, hero.cell),
    );
    return near.map((body) => body.entity);
  }

  /** @param {Monster} monster */
  #wander(monster) {
    if (this.#tick < monster.restUntil) return;
    if (this.#approach(monster, monster.spot, STROLL_SPEED / TICK_RATE, STROLL_SPEED)) return;
    const { least, most } = REST_SECONDS;
    monster.restUntil = this.#tick + (least + this.#random() * (most - least)) * TICK_RATE;
    const angle = this.#random() * 2 * Math.PI;
    const distance = Math.sqrt(this.#random()) * WANDER;
    monster.spot = {
      x: this.#onField(monster.home.x + Math.cos(angle) * distance),
      y: this.#onField(monster.home.y + Math.sin(angle) * distance),
    };
  }

  /**
   * Steps straight at `goal` unless it is within `gap`, and says whether it did.
   * @param {Body} body
   * @param {Point} goal
   * @param {number} gap
   * @param {number} speed
   */
  #approach(body, goal, gap, speed) {
    const dx = goal.x - body.x;
    const dy = goal.y - body.y;
    const distance = Math.sqrt(dx * dx + dy * dy);
    if (distance <= gap) return false;
    this.#walk(body, dx / distance, dy / distance, speed);
    return true;
  }

  /**
   * @param {Body} body
   * @param {number} dx
   * @param {number} dy
   * @param {number} speed
   */
  #walk(body, dx, dy, speed) {
    body.x = this.#onField(body.x + (dx * speed) / TICK_RATE);
    body.y = this.#onField(body.y + (dy * speed) / TICK_RATE);
    const from = body.cell;
    body.cell = this.#grid.cellOf(body);
    if (body.cell === from) {
      publish(body);
    } else {
      this.#leave(body, from);
      this.#enter(body, from);
    }
  }

  /**
   * @param {Body} body
   * @param {number} from
   */
  #leave(body, from) {
    this.#bodies.remove(body, from);
    if (body.view) this.#viewers.remove(body, from);
    this.#concernedWith(body).eachOnlyInView(from, body.cell, (other) => {
      body.view?.remove(other.entity);
      other.view?.remove(body.entity);
    });
  }

  /**
   * @param {Body} body
   * @param {number | undefined} from
   */
  #enter(body, from) {
    publish(body);
    this.#concernedWith(body).eachOnlyInView(body.cell, from, (other) => {
      body.view?.add(other.entity);
      other.view?.add(body.entity);
    });
    this.#bodies.add(body, body.cell);
    if (body.view) this.#viewers.add(body, body.cell);
  }

  /** @param {Body} body */
  #concernedWith(body) {
    return body.view ? this.#bodies : this.#viewers;
  }

  #anywhere() {
    const along = () => this.#onField(this.#random() * this.#field);
    return { x: along(), y: along() };
  }

  /** @param {number} coordinate */
  #onField(coordinate) {
    return Math.min(Math.max(coordinate, 0.5), this.#field - 0.5);
  }
}

/** @param {Body} body */
function publish({ entity, x, y }) {
  entity.x = Math.round(x * STEPS_PER_TILE);
  entity.y = Math.round(y * STEPS_PER_TILE);
}
