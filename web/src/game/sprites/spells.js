// Bolts, blows, areas and effects that have sprites. Each draws with the pen at its place.

/** @import { Ability, Area, Bolt } from "../../sdk/index.js" */
/** @import { Pen } from "../art/pen.js" */
/** @import { Sprite } from "./sprite.js" */
import { sees } from "../camera.js";
import { turned } from "../lens.js";
import { frameAt, looped } from "./animation.js";

/** In tiles. */
const BOLT_WIDTH = 0.8;
/** Seconds for which a burst shows, however few its frames. */
const GLANCE = 0.2;

/** @param {number} degrees */
const radians = (degrees) => (degrees * Math.PI) / 180;

/**
 * One with directions picks among them, and any other is turned.
 * @param {Pen} pen
 * @param {Bolt} bolt
 * @param {Sprite} sprite
 */
export function drawSpriteBolt(pen, bolt, sprite) {
  const [{ animations }, [x, y]] = [sprite, bolt.velocity];
  const way = radians(turned(pen.camera.lens, (Math.atan2(y, x) * 180) / Math.PI));
  const state = animations.find("walk") ? "walk" : "idle";
  const isDirected = animations.isDirected(state);
  const animation = animations.find(state, way, x < 0 ? -1 : 1);
  const pixel = sprite.pixelFor(pen, BOLT_WIDTH);
  if (!animation || !sees(pen.camera, bolt, pixel * Math.max(...sprite.sheet.frame))) return;
  pen.upright(bolt, () =>
    pen.at(bolt, () => {
      if (!isDirected) sprite.point(pen, way);
      const isMirrored = isDirected && animation.isMirrored;
      sprite.draw(pen, looped(animation, pen.now / 1000), pixel, { isMirrored });
    }),
  );
}

/**
 * How long it takes to play once, in milliseconds.
 * @param {Sprite} sprite
 */
export const lengthOf = ({ animations }) =>
  1000 * Math.max(animations.find("idle")?.seconds ?? 0, GLANCE);

/**
 * Covers the ground that an ability hits: all round for a circle, and else ahead along the aim.
 * @param {Pen} pen
 * @param {Sprite} sprite
 * @param {Ability} ability
 * @param {Pick<Area, "aim" | "reach"> & {width?: number}} place
 * @param {number} seconds Since it began. It loops if the ability lasts.
 */
export function drawSpriteArea(pen, sprite, ability, place, seconds) {
  const { shape, size, linger, channel, affects } = ability;
  const animation = sprite.animations.find("idle");
  if (!animation || place.reach <= 0) return;
  const frame = (linger || channel ? looped : frameAt)(animation, seconds);
  const isRound = shape === "circle" || shape === "box" || affects === "self";
  const length = size?.[0] ?? (isRound ? 2 : 1) * place.reach;
  if (!isRound) {
    const aim = radians(place.aim);
    pen.ctx.translate((Math.cos(aim) * length) / 2, (Math.sin(aim) * length) / 2);
    sprite.point(pen, aim);
  }
  const { frame: whole, faces, size: scale } = sprite.sheet;
  const isUpright = !isRound && (faces === "up" || faces === "down");
  const [along, across] = isUpright ? [whole[1], whole[0]] : whole;
  const pixel = (scale * length) / along;
  // A line is as wide as it hits, however long it is.
  const squeeze = shape === "line" && place.width ? (scale * place.width) / (across * pixel) : 1;
  pen.ctx.scale(isUpright ? squeeze : 1, isUpright ? 1 : squeeze);
  sprite.draw(pen, frame, pixel);
}

/**
 * An effect's mark on a body.
 * @param {Pen} pen
 * @param {Sprite} sprite
 * @param {number} width The body's, in tiles.
 */
export function drawSpriteMark(pen, sprite, width) {
  const animation = sprite.animations.find("idle");
  if (!animation) return;
  const pixel = sprite.pixelFor(pen, width);
  pen.ctx.translate(0, sprite.sheet.feet * pixel);
  sprite.draw(pen, looped(animation, pen.now / 1000), pixel);
}
