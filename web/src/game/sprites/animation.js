// Picks a sprite's animation by a state and a direction, and its frame by the time.

/** @import { SpriteFrame, SpriteSheet } from "../../sdk/index.js" */

/** @typedef {{frames: SpriteFrame[], seconds: number, isMirrored: boolean}} Animation */
/** @typedef {{any?: Animation, towards: (Animation & {x: number, y: number})[]}} State */

const DIRECTION = /^(.*?)(?:_(up|down))?(?:_(left|right))?$/;
/** The cosine of the widest angle at which one for a direction beats one for none. */
const CLOSE = 0.7;
/** Settles ties, so that a walk along a diagonal does not flicker. */
const NUDGE = 0.02;

/** One sprite's animations. */
export class Animations {
  /** @type {Map<string, State>} */
  #states = new Map();
  #side;

  /** @param {Pick<SpriteSheet, "animations" | "faces">} sheet */
  constructor({ animations, faces }) {
    this.#side = faces === "right" ? 1 : faces === "left" ? -1 : 0;
    for (const [key, frames] of Object.entries(animations)) {
      const [, name = "", vertical, horizontal] = DIRECTION.exec(key) ?? [];
      const state = this.#states.get(name) ?? { towards: [] };
      this.#states.set(name, state);
      const seconds = frames.reduce((sum, frame) => sum + frame.seconds, 0);
      const animation = { frames, seconds, isMirrored: false };
      const across = horizontal ? (horizontal === "left" ? -1 : 1) : 0;
      const down = vertical ? (vertical === "up" ? -1 : 1) : 0;
      const length = Math.hypot(across, down);
      if (length === 0) state.any = animation;
      else state.towards.push({ ...animation, x: across / length, y: down / length });
    }
    for (const { towards } of faces === "none" ? [] : this.#states.values()) {
      const lacking = towards.filter(
        ({ x, y }) => !towards.some((it) => it.x === -x && it.y === y),
      );
      towards.push(...lacking.map((it) => ({ ...it, x: -it.x, isMirrored: true })));
    }
  }

  /**
   * The one that is nearest to a direction, mirrored if need be.
   * @param {unknown} name Of a state.
   * @param {number} facing On the screen, in radians.
   * @param {number} flip 1 if it last faced right, and -1 if left.
   * @returns {Animation | undefined}
   */
  find(name, facing = Math.PI / 2, flip = 1) {
    const { any, towards = [] } = this.#states.get(String(name)) ?? {};
    const [x, y] = [Math.cos(facing) + NUDGE * flip, Math.sin(facing)];
    let [best, closest] = [any, any ? CLOSE : -Infinity];
    for (const animation of towards) {
      const closeness = animation.x * x + animation.y * y;
      if (closeness > closest) [best, closest] = [animation, closeness];
    }
    return any && best === any && flip === -this.#side ? { ...any, isMirrored: true } : best;
  }

  /** @param {string} name */
  isDirected(name) {
    return Boolean(this.#states.get(name)?.towards.length);
  }
}

/**
 * Past its end, the last.
 * @param {Animation} animation
 * @param {number} seconds
 */
export function frameAt({ frames }, seconds) {
  let left = seconds;
  const frame = frames.find((each) => (left -= each.seconds) < 0) ?? frames.at(-1);
  return /** @type {SpriteFrame} */ (frame);
}

/**
 * @param {Animation} animation
 * @param {number} seconds
 */
export const looped = (animation, seconds) => frameAt(animation, seconds % animation.seconds);
