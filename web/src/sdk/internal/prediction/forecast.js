/** @import { Intent, Rules } from "./hero.js" */
/** @import { Gait } from "./movement.js" */
/** @import { OwnHero } from "../wire/own.js" */
/** @import { Snapshot } from "../wire/replica.js" */
/** @import { Entity, Kind, Welcome } from "../../types.js" */
/** @import { Scene } from "../playback/feed.js" */
import { Plane } from "../ground/plane.js";
import { aimOf, Hero, toldStep } from "./hero.js";
import { skillOf } from "./skills.js";
import { FACING_STEPS, toUnits, UNITS_PER_TILE } from "../wire/units.js";
import { fromDegrees, length, minus, same, toDegrees, ZERO } from "./vector.js";

/** Seconds past a snapshot, beyond which the hero is not run on. */
const REACH = 3;

/**
 * @param {Kind | undefined} kind
 * @returns {Gait}
 */
export function gaitOf(kind) {
  if (kind?.gait === "tile") return kind.diagonals === false ? "tile_four_way" : "tile";
  return kind?.gait === "four_way" ? "four_way" : "free";
}

/** The own hero as one snapshot has it, from which its future can be worked out. */
export class Forecast {
  /** @type {Rules} */
  rules;
  #tick;
  #own;
  #facing;
  #entity;
  #reach;

  /**
   * @param {Scene} scene
   * @param {Snapshot} snapshot
   * @param {OwnHero} own
   * @param {Entity} entity
   * @param {Forecast | null} before That of the last snapshot.
   * @param {Intent[]} acked The inputs that were applied since then.
   */
  constructor({ welcome, ground }, snapshot, own, entity, before, acked) {
    const kind = heroKind(welcome, entity);
    const isDown = entity.state === "dead" || entity.state === "stagger";
    // A hero's step is told as 0 while it rushes. It will walk on as fast as it did before.
    const usualStep = before
      ? toldStep(before.rules, snapshot.tick + 1)
      : toUnits((kind?.speed ?? 0) / welcome.tick_rate);
    const [radius, crosses] = [
      toUnits(entity.radius),
      snapshot.ownDetails.crosses ?? kind?.crosses,
    ];
    this.ground = ground;
    this.rules = {
      body: { walls: Plane.of(ground, radius, crosses, before?.rules.body.walls), radius },
      gait: gaitOf(kind),
      step: own.step || (isDown || own.rush?.ticks ? usualStep : 0),
      paces: own.paces,
      borne: borneBy(entity, snapshot.tick, welcome),
      tickRate: welcome.tick_rate,
      skills: abilitiesOf(welcome, snapshot, entity).map((it) => skillOf(it, welcome)),
      recovers: isDown && own.step === 0 ? own.stunEnds || Infinity : 0,
      isPaused: snapshot.room.paused ?? false,
    };
    this.#tick = snapshot.tick;
    this.#own = own;
    this.#entity = entity;
    this.#reach = snapshot.tick + REACH * welcome.tick_rate;

    // A snapshot's facing is too coarse to aim a dash by. The inputs give it exactly.
    const aims = acked.map((intent) => aimOf(own.at, intent));
    const exact = aims.findLast((aim) => !same(aim, ZERO)) ?? (before ? before.#facing : ZERO);
    const error = Math.abs(((toDegrees(exact) - entity.facing + 540) % 360) - 180);
    const agrees = !same(exact, ZERO) && error <= 360 / FACING_STEPS;
    /** @type {import("./vector.js").Vector} */
    const facing = agrees ? exact : fromDegrees(entity.facing);
    this.#facing = facing;
  }

  /**
   * The hero at the end of a beat. An input that is overdue is applied in the next tick.
   * @param {number} beat
   * @param {number} lead The room's tick, less the beat.
   * @param {{beat: number, intent: Intent}[]} inputs
   */
  heroAt(beat, lead, inputs) {
    const hero = new Hero(this.rules, this.#own, this.#facing, this.#entity);
    const first = this.#tick + 1;
    const last = Math.min(Math.max(beat + lead, inputs.length ? first : 0), this.#reach);
    for (let tick = first; tick <= last; tick++) {
      const due = inputs.filter((it) => Math.min(Math.max(it.beat + lead, first), last) === tick);
      hero.run(
        tick,
        due.map(({ intent }) => intent),
      );
    }
    return hero;
  }

  /**
   * Whether the hero has gone farther since an earlier snapshot than it could by itself.
   * @param {Forecast} before
   * @param {number} inputs How many were applied in between.
   */
  hasLeaptFrom(before, inputs) {
    const ticks = this.#tick - before.#tick;
    const walked =
      (inputs + ticks) * Math.max(this.rules.step, before.rules.step) * this.ground.topSpeed;
    const rushed = length(before.#own.rush?.left ?? ZERO);
    return length(minus(this.#own.at, before.#own.at)) > walked + rushed + UNITS_PER_TILE / 2;
  }
}

/**
 * @param {Entity} hero
 * @param {number} tick
 * @param {Welcome} welcome
 */
function borneBy({ statuses = [] }, tick, { effects = [], tick_rate }) {
  /** @type {Rules["borne"]} */
  const borne = new Map();
  for (const { name, stacks, left } of statuses) {
    const effect = effects.find((it) => it.name === name);
    if (effect)
      borne.set(effect, { stacks, ends: tick + Math.round((left ?? Infinity) * tick_rate) });
  }
  return borne;
}

/** @type {(welcome: Welcome, hero: Entity) => Kind | undefined} */
const heroKind = ({ kinds }, hero) =>
  kinds.find((kind) => kind.name === "hero" && kind.class === hero.class);

/**
 * The own hero's abilities, with the numbers that they have now.
 * @param {Welcome} welcome
 * @param {Snapshot} snapshot
 * @param {Entity | undefined} hero
 */
export function abilitiesOf(welcome, { ownDetails }, hero) {
  const names = (hero && heroKind(welcome, hero)?.abilities) ?? [];
  const named = (/** @type {string} */ name) => welcome.abilities.filter((it) => it.name === name);
  return ownDetails.abilities ?? names.flatMap(named);
}
