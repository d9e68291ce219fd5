/** @import { Area, Bolt, Entity } from "../../types.js" */
/** @import { Snapshot } from "../wire/replica.js" */
/** @import { Keyframe } from "./feed.js" */
import { Playhead } from "./playhead.js";

/** Tiles in a tick. Whatever goes farther was teleported, and is not drawn on its way. */
const LEAP = 3;

/** Plays snapshots back a little late, so that motion is smooth at any frame rate. */
export class Timeline {
  /**
   * The keyframes that have been reached, for the caller to take.
   * @type {Keyframe[]}
   */
  reached;
  /** The tick that is shown. It never runs backward, and waits at the last snapshot. */
  tick;
  #playhead;
  #from;
  /** @type {Keyframe[]} */
  #ahead = [];

  /**
   * @param {Keyframe} first
   * @param {number} now In milliseconds.
   */
  constructor(first, now) {
    this.#from = first;
    this.reached = [first];
    this.tick = first.snapshot.tick;
    this.#playhead = new Playhead(first.scene.welcome.tick_rate, this.tick, now);
  }

  get delay() {
    return this.#playhead.delay;
  }

  /** The entities of the last keyframe that was reached. */
  get entities() {
    return this.#from.entities;
  }

  /** How many keyframes are held. */
  get length() {
    return this.reached.length + this.#ahead.length;
  }

  /**
   * @param {Keyframe} keyframe
   * @param {number} now
   */
  push(keyframe, now) {
    const [{ welcome }, { tick }] = [keyframe.scene, keyframe.snapshot];
    const last = this.#ahead.at(-1) ?? this.#from;
    this.#ahead.push(keyframe);
    if (welcome === last.scene.welcome) this.#playhead.observe(tick, now);
    else this.#playhead = new Playhead(welcome.tick_rate, tick, now);
    if (keyframe.scene !== last.scene) this.cut();
  }

  /** Goes straight to the newest keyframe. */
  cut() {
    this.#reach(this.#ahead.length);
    this.tick = this.#from.snapshot.tick;
  }

  /** @param {number} now */
  advance(now) {
    const newest = (this.#ahead.at(-1) ?? this.#from).snapshot.tick;
    this.tick = Math.max(this.tick, Math.min(this.#playhead.advance(now), newest));
    this.#reach(this.#ahead.findLastIndex(({ snapshot }) => snapshot.tick <= this.tick) + 1);
  }

  /** The world at the tick that is shown. */
  sample() {
    const [{ tick }, from] = [this, this.#from];
    const to = this.#ahead[0] ?? from;
    const elapsed = tick - from.snapshot.tick;
    const span = to.snapshot.tick - from.snapshot.tick || 1;
    /** @type {Map<number, Entity>} */
    const entities = new Map();
    for (const [id, entity] of from.entities) {
      entities.set(id, between(entity, to.entities.get(id), elapsed / span, LEAP * span));
    }
    const seconds = elapsed / from.scene.welcome.tick_rate;
    const bolts = fly(from.snapshot.bolts, to.snapshot, seconds, elapsed / span);
    const areas = sweep(from.snapshot.areas, to.snapshot, seconds, elapsed / span);
    return { tick, entities, bolts, areas, doors: from.snapshot.doors };
  }

  /** @param {number} count */
  #reach(count) {
    for (const keyframe of this.#ahead.splice(0, count)) this.reached.push((this.#from = keyframe));
  }
}

/**
 * @param {number} from
 * @param {number} to
 * @param {number} share
 */
const mix = (from, to, share) => from + (to - from) * share;

/** @type {typeof mix} In degrees, by the shorter way round. */
const turn = (from, to, share) => (from + (((to - from + 540) % 360) - 180) * share + 360) % 360;

/**
 * @param {Entity} from
 * @param {Entity | undefined} to
 * @param {number} share
 * @param {number} farthest
 * @returns {Entity}
 */
function between(from, to, share, farthest) {
  // One that respawns is put in its new place; it does not slide there.
  if (!to || from.state === "dead") return from;
  if (Math.hypot(to.x - from.x, to.y - from.y) > farthest) return from;
  return {
    ...from,
    x: mix(from.x, to.x, share),
    y: mix(from.y, to.y, share),
    z: mix(from.z, to.z, share),
    facing: turn(from.facing, to.facing, share),
  };
}

/**
 * Moves bolts on, but no farther than the wall or body that is about to stop them.
 * @param {Bolt[]} bolts
 * @param {Snapshot} next
 * @param {number} seconds
 * @param {number} share
 * @returns {Bolt[]}
 */
function fly(bolts, next, seconds, share) {
  const ends = new Map(next.events.flatMap((e) => (e.type === "bolt_end" ? [[e.bolt, e]] : [])));
  return bolts.map((bolt) => {
    const { x, y, velocity } = bolt;
    const end = ends.get(bolt.id);
    return end
      ? { ...bolt, x: mix(x, end.x, share), y: mix(y, end.y, share) }
      : { ...bolt, x: x + velocity[0] * seconds, y: y + velocity[1] * seconds };
  });
}

/**
 * Ages areas, and moves those that follow their users.
 * @param {Area[]} areas
 * @param {Snapshot} next
 * @param {number} seconds
 * @param {number} share
 * @returns {Area[]}
 */
function sweep(areas, next, seconds, share) {
  const later = new Map(next.areas.map((area) => [area.id, area]));
  return areas.map((from) => {
    const to = later.get(from.id) ?? from;
    return {
      ...from,
      x: mix(from.x, to.x, share),
      y: mix(from.y, to.y, share),
      aim: turn(from.aim, to.aim, share),
      reach: mix(from.reach, to.reach, share),
      age: to === from ? from.age + seconds : mix(from.age, to.age, share),
    };
  });
}
