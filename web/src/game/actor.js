/** @import { Ability, Entity } from "../sdk/index.js" */
/** @import { Role } from "./catalog.js" */
import { OVERHEAD, through, turned } from "./lens.js";

/** How far past straight up or down it must face to turn round, so that it does not flicker. */
const TURN_MARGIN = 0.15;
/** Milliseconds in which the pale end of a health bar closes most of its gap. */
const HEALTH_LAG = 350;

/** An entity, with what the picture remembers about it. Times are in milliseconds. */
export class Actor {
  /** 1 to face right, and -1 left. */
  flip = 1;
  /** Tiles walked without a stop, which drive its feet. */
  walked = 0;
  numbersShown = 0;
  windupAt = -Infinity;
  struckAt = -Infinity;
  hitAt = -Infinity;
  landedAt = -Infinity;
  diedAt = -Infinity;
  /** When a script last chose its animation. */
  posedAt = 0;
  /** @type {Ability | undefined} What it last struck with. */
  used;
  /** @type {number | undefined} That of its sprite above its centre, in a figure's units. */
  height;
  /** How far from its centre its sprite may reach, in tiles. */
  reach = 0;
  /** Tiles rolled in the present roll, signed by its way across the screen. */
  rolled = 0;
  /** How the ground that it stands on lies on the screen. */
  lens = OVERHEAD;
  #movedAt = -Infinity;

  /**
   * @param {Entity} entity
   * @param {Role} role
   * @param {number} now
   */
  constructor(entity, { look, side }, now) {
    this.entity = entity;
    this.look = look;
    this.side = side;
    this.metAt = this.seenAt = now;
    this.laggingHealth = entity.health;
    if (entity.ability) this.windupAt = now;
  }

  get dead() {
    return this.entity.state === "dead";
  }

  get isItem() {
    return this.entity.kind === "item";
  }

  /** On the screen, in radians. */
  get facing() {
    return (turned(this.lens, this.entity.facing) * Math.PI) / 180;
  }

  /** @param {string} effect */
  has(effect) {
    return this.entity.effects?.includes(effect) ?? false;
  }

  /**
   * @param {Entity} entity
   * @param {number} now
   */
  update(entity, now) {
    const before = this.entity;
    this.entity = entity;

    const across = Math.cos(this.facing);
    if (Math.abs(across) > TURN_MARGIN) this.flip = Math.sign(across);

    const step = Math.hypot(entity.x - before.x, entity.y - before.y);
    if (step > 0) this.#movedAt = now;
    this.walked = now - this.#movedAt < 100 ? this.walked + step : 0;

    const moved = through(this.lens, { x: entity.x - before.x, y: entity.y - before.y });
    const way = Math.sign(this.rolled || moved.x) || this.flip;
    this.rolled = this.has("dodge") ? this.rolled + way * step : 0;

    if (entity.ability !== before.ability) this.windupAt = now;
    if (before.z > 0 && entity.z === 0) this.landedAt = now;
    if (this.dead && before.state !== "dead") this.diedAt = now;
    if (entity.fields.animation !== before.fields.animation) this.posedAt = now;

    const gap = Math.max(this.laggingHealth - entity.health, 0);
    this.laggingHealth = entity.health + gap * Math.exp((this.seenAt - now) / HEALTH_LAG);
    this.seenAt = now;
  }
}
