/** @import { Welcome } from "../sdk/index.js" */

/**
 * @typedef {{first: number, last: number}} Span
 * @typedef {{room: string, opened: number, damaged: boolean, segments: Span[]}} Contents
 * @typedef {{tick: number, scene: number, heroes: number[], snapshot: string}} RecordedFrame
 *   The snapshot is in base64.
 */

/** Segments and scenes that are kept after they have been fetched. */
const KEPT = 32;

/** A recording, fetched a second at a time. */
export class Recording {
  /** @type {Span | null} The latest run of ticks that was passed over for being damaged. */
  skipped = null;
  /** @type {Map<string, Promise<any>>} */
  #parts = new Map();

  static async open() {
    return new Recording(await get("/recording"));
  }

  /** @param {Contents} contents */
  constructor({ room, opened, damaged, segments }) {
    const [first, last] = [segments.at(0), segments.at(-1)];
    if (!first || !last)
      throw new Error("No hero came into this room, so there is nothing to show.");
    this.room = room;
    this.opened = new Date(opened * 1000);
    this.hasLostParts = damaged;
    this.segments = segments;
    this.first = first.first;
    this.last = last.last;
  }

  /**
   * The first tick from this one on that has sound frames, with those of its segment up to it.
   * @param {number} from
   * @returns {Promise<{tick: number, frames: RecordedFrame[]} | null>}
   */
  async upTo(from) {
    let index = this.segments.findIndex(({ last }) => last >= from);
    for (; index >= 0 && index < this.segments.length; index++) {
      const frames = await this.#segment(index);
      // A failure to fetch the next is reported when it is reached.
      if (index + 1 < this.segments.length) this.#segment(index + 1).catch(() => {});
      const tick = frames.find((frame) => frame.tick >= from)?.tick;
      if (tick !== undefined) return { tick, frames: frames.filter((it) => it.tick <= tick) };
      if (frames.length === 0) this.#skip(/** @type {Span} */ (this.segments[index]));
    }
    return null;
  }

  /**
   * @param {number} number
   * @returns {Promise<Welcome | null>} Null if it is damaged.
   */
  scene(number) {
    return this.#part(`/recording/scenes/${number}`);
  }

  /**
   * @param {number} index
   * @returns {Promise<RecordedFrame[]>}
   */
  async #segment(index) {
    /** @type {RecordedFrame[]} */
    const frames = (await this.#part(`/recording/segments/${index}`)) ?? [];
    const scenes = [...new Set(frames.map(({ scene }) => scene))];
    const welcomes = await Promise.all(scenes.map((scene) => this.scene(scene)));
    return frames.filter(({ scene }) => welcomes[scenes.indexOf(scene)]);
  }

  /** @param {Span} span */
  #skip({ first, last }) {
    const before = this.skipped;
    this.skipped = { first: before?.last === first - 1 ? before.first : first, last };
  }

  /** @param {string} path */
  #part(path) {
    const part = this.#parts.get(path) ?? get(path);
    this.#parts.delete(path);
    this.#parts.set(path, part);
    const [oldest = path] = this.#parts.keys();
    if (this.#parts.size > KEPT) this.#parts.delete(oldest);
    return part;
  }
}

/**
 * Null for a part that is damaged or lost.
 * @param {string} path
 */
async function get(path) {
  const response = await fetch(path);
  if (response.status === 404 || response.status === 422) return null;
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
