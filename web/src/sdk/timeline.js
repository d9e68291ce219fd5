/** @import { ServerClock } from "./clock.js" */
/** @import { Bolt, Door, Entity, GameEvent, Snapshot, Welcome } from "./types.js" */

/** How far the picture runs behind: one tick to move through, and these milliseconds for jitter. */
const JITTER = 35;
/** Milliseconds of snapshots kept. Events older than this go unseen, as in a hidden tab. */
const HISTORY = 1000;

/**
 * The world at one instant between two snapshots.
 * @typedef {object} Frame
 * @property {number} tick With its fraction.
 * @property {Map<number, Entity>} entities By id.
 * @property {Bolt[]} bolts
 * @property {Door[]} doors
 * @property {GameEvent[]} events Those that happened since the last frame.
 */

/** @typedef {{snapshot: Snapshot, entities: Map<number, Entity>, shown: boolean}} Keyframe */

/** Plays snapshots back a little late, so that motion is smooth at any frame rate. */
export class Timeline {
  #welcome;
  #clock;
  /** @type {Keyframe[]} */
  #keyframes = [];
  #playhead = -Infinity;

  /**
   * @param {Welcome} welcome
   * @param {ServerClock} clock
   */
  constructor(welcome, clock) {
    this.#welcome = welcome;
    this.#clock = clock;
  }

  /** @param {Snapshot} snapshot */
  push(snapshot) {
    const entities = new Map(snapshot.entities.map((entity) => [entity.id, entity]));
    // Positions are rounded on the wire, which would shake a camera that follows the hero.
    const [hero, own] = [entities.get(this.#welcome.hero), snapshot.own];
    if (hero && own) entities.set(hero.id, { ...hero, x: own.x, y: own.y });

    this.#keyframes.push({ snapshot, entities, shown: false });
    if (this.#keyframes.length > HISTORY / this.#clock.period + 3) this.#keyframes.shift();
  }

  /**
   * What to draw at this time; null before the first snapshot. It never runs backward, and it
   * waits at the last snapshot rather than guess.
   * @param {number} now In milliseconds.
   * @returns {Frame | null}
   */
  sample(now) {
    const keyframes = this.#keyframes;
    const [oldest, newest] = [keyframes[0], keyframes.at(-1)];
    if (!oldest || !newest) return null;
    const wanted = Math.min(this.#clock.tickAt(now - JITTER) - 1, newest.snapshot.tick);
    const tick = (this.#playhead = Math.max(this.#playhead, wanted, oldest.snapshot.tick));

    const reached = keyframes.filter(({ snapshot }) => snapshot.tick <= tick);
    const events = reached.flatMap(({ snapshot, shown }) => (shown ? [] : snapshot.events));
    keyframes.splice(0, reached.length - 1);
    const [from = newest, to = from] = keyframes;
    from.shown = true;

    const elapsed = tick - from.snapshot.tick;
    const share = elapsed / (to.snapshot.tick - from.snapshot.tick || 1);
    /** @type {Map<number, Entity>} */
    const entities = new Map();
    for (const [id, entity] of from.entities) {
      entities.set(id, between(entity, to.entities.get(id), share));
    }
    const bolts = fly(from.snapshot.bolts, to.snapshot, elapsed / this.#welcome.tick_rate, share);
    return { tick, entities, bolts, doors: from.snapshot.doors, events };
  }
}

/**
 * @param {number} from
 * @param {number} to
 * @param {number} share
 */
const mix = (from, to, share) => from + (to - from) * share;

/**
 * @param {Entity} from
 * @param {Entity | undefined} to
 * @param {number} share
 * @returns {Entity}
 */
function between(from, to, share) {
  // One that respawns is put in its new place; it does not slide there.
  if (!to || from.state === "dead") return from;
  const turn = ((to.facing - from.facing + 540) % 360) - 180;
  return {
    ...from,
    x: mix(from.x, to.x, share),
    y: mix(from.y, to.y, share),
    z: mix(from.z, to.z, share),
    facing: (from.facing + turn * share + 360) % 360,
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
