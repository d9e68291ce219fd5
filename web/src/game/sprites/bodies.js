// Heroes, monsters and items that have sprites.

/** @import { Ability, SpriteFrame } from "../../sdk/index.js" */
/** @import { Actor } from "../actor.js" */
/** @import { Pen } from "../art/pen.js" */
/** @import { Animation } from "./animation.js" */
/** @import { Sprite } from "./sprite.js" */
import { windupShare } from "../art/attacks.js";
import { FEET, unitOf, WIDTH } from "../art/sprites.js";
import { frameAt, looped } from "./animation.js";

/** How far below its centre a sprite's feet are, in a figure's units. */
const SOLES = FEET + 2;
/** Seconds for which a blow or a wound shows, however few its frames. */
const GLANCE = 0.2;

/** @typedef {[Animation, SpriteFrame]} Pose */

/**
 * What an actor is doing, the most telling first.
 * @param {Pen} pen
 * @param {Actor} actor
 * @param {Sprite} sprite
 * @param {Ability} [ability] What it is winding up.
 * @returns {Pose | undefined}
 */
function poseOf(pen, actor, { animations }, ability) {
  const { entity, used } = actor;
  const since = (/** @type {number} */ moment) => (pen.now - moment) / 1000;
  const find = (/** @type {unknown} */ name) => animations.find(name, actor.facing, actor.flip);
  const attack = (/** @type {Ability} */ { name, look }) =>
    find(look?.animation) ?? find(name) ?? find("attack");
  /** @type {(animation: Animation | undefined, seconds: number) => Pose | undefined} */
  const loop = (it, seconds) => it && [it, looped(it, seconds)];
  /** @type {(animation: Animation | undefined, seconds: number, from?: number) => Pose | undefined} */
  const once = (it, seconds, from = 0) =>
    it && seconds < Math.max((1 - from) * it.seconds, GLANCE)
      ? [it, frameAt(it, from * it.seconds + seconds)]
      : undefined;

  const dead = actor.dead && find("dead");
  if (dead) return [dead, frameAt(dead, since(actor.diedAt))];
  // The first half of an attack is spread over the wind-up, so that the blow falls in its middle.
  const winding = ability && attack(ability);
  if (winding && actor.has("channel")) return loop(winding, since(0));
  if (winding)
    return [
      winding,
      frameAt(winding, (windupShare(pen, actor, ability) * winding.seconds) / 2.001),
    ];
  const clock = since(0) + entity.id * 0.37;
  return (
    once(used && attack(used), since(actor.struckAt), used?.windup ? 0.5 : 0) ??
    once(find("hurt"), since(actor.hitAt)) ??
    loop(find(entity.fields.animation), since(actor.posedAt)) ??
    loop(entity.z > 0 ? find("jump") : undefined, clock) ??
    loop(actor.walked > 0 ? find("walk") : undefined, clock) ??
    loop(find("idle"), clock)
  );
}

/**
 * Draws an actor's sprite if it has come, with the pen at its centre and in a figure's units.
 * @param {Pen} pen
 * @param {Actor} actor
 * @param {{ability?: Ability, flash?: boolean}} [how]
 */
export function drawSprite(pen, actor, { ability, flash } = {}) {
  const sprite = actor.look.art?.sprite;
  const pose = sprite && poseOf(pen, actor, sprite, ability);
  if (!pose) return;
  const [[{ isMirrored }, frame], { feet, frame: size }] = [pose, sprite.sheet];
  const unit = unitOf(actor);
  const pixel = sprite.pixelFor(pen, WIDTH * unit) / unit;
  // Room that is left under the feet is taken to be left over the head too.
  actor.height = (size[1] - feet - Math.min(Math.max(feet, 0), size[1] / 3)) * pixel - SOLES + 2;
  actor.reach = Math.max(...size) * pixel * unit;
  pen.at({ x: 0, y: SOLES + (feet - size[1] / 2) * pixel }, () =>
    sprite.draw(pen, frame, pixel, { isMirrored: isMirrored && !actor.isItem, flash }),
  );
}

/**
 * How many seconds its sprite takes to die, or 0 if it cannot show that.
 * @param {Actor} actor
 */
export const dyingOf = ({ look }) => look.art?.sprite?.animations.find("dead")?.seconds ?? 0;
