// Paints figures and weapons into bitmaps, at the size at which they are shown.

/** @import { Actor } from "../actor.js" */
/** @import { FigureName } from "./figures.js" */
/** @import { Paint, Part } from "./parts.js" */
/** @import { Pen } from "./pen.js" */
import { blank } from "./bitmaps.js";
import { FIGURES } from "./figures.js";
import { GOLD, INK, WHITE } from "./palette.js";

/** The part of a figure's space that a bitmap covers. */
const BOX = { left: -20, top: -28, width: 42, height: 41 };
/** Bitmap pixels to a figure's unit. Giants are stretched rather than painted ever larger. */
const MAX_DETAIL = 16;
/** The smallest radius that is drawn, in tiles, so that no kind is too small to see. */
const MIN_RADIUS = 0.15;
/** An item's own radius says how easily it is picked up, and not how large it is. */
const ITEM_RADIUS = 0.38;
/** The widest stroke round a figure, in tiles. */
const OUTLINE = 0.12;
const STRIDE = 1.8;

/** Where a figure's feet are, in its own units. */
export const FEET = 6;
/** How wide a sprite is drawn in place of a figure, likewise. */
export const WIDTH = 28;

/**
 * One unit of an actor's figure, in tiles.
 * @param {Actor} actor
 */
export const unitOf = ({ entity: { radius }, isItem }) =>
  (isItem ? ITEM_RADIUS : Math.max(radius, MIN_RADIUS)) / 10;

/**
 * The y of the top of an actor's head.
 * @param {Actor} actor
 */
export function crownOf(actor) {
  const { entity, look, height = FIGURES[look.figure].height } = actor;
  return entity.y - entity.z - height * unitOf(actor);
}

/**
 * Draws parts in an actor's colours. The pen must be at the figure's origin, in its units.
 * @param {Pen} pen
 * @param {Actor} actor
 * @param {string} name Tells these parts from all others.
 * @param {Part[]} parts
 * @param {{stride?: number, flash?: boolean}} [pose]
 */
export function drawParts(pen, actor, name, parts, { stride = 0, flash = false } = {}) {
  const detail = Math.min(unitOf(actor) * pen.camera.scale, MAX_DETAIL);
  const foe = actor.side === "foe";
  const { color } = actor.look;
  const key = `${name} ${actor.look.figure} ${color} ${foe} ${stride} ${flash} ${unitOf(actor)} ${detail}`;
  const bitmap = pen.sprites.get(key, () => {
    const colors = flash ? null : paints(color, foe);
    return paint(parts, colors, {
      stride,
      detail,
      outline: Math.min(OUTLINE / unitOf(actor), 2.4),
    });
  });
  pen.ctx.drawImage(bitmap, BOX.left, BOX.top, bitmap.width / detail, bitmap.height / detail);
}

/**
 * @param {Part[]} parts
 * @param {Record<Paint, string[]> | null} colors Null for all white.
 * @param {{stride: number, detail: number, outline: number}} style
 */
function paint(parts, colors, { stride, detail, outline }) {
  const ctx = blank(BOX.width * detail, BOX.height * detail);
  ctx.setTransform(detail, 0, 0, detail, -BOX.left * detail, -BOX.top * detail);
  const shapes = parts.map(([color, shape, swing = 0]) => {
    const path = new Path2D();
    const lift = swing * stride > 0 ? -1 : 0;
    path.addPath(new Path2D(shape), { e: swing * stride * STRIDE, f: lift });
    return { path, coats: colors?.[color] ?? [WHITE] };
  });

  // Outlines go under every fill, so only the silhouette keeps one.
  ctx.strokeStyle = INK;
  ctx.lineWidth = outline;
  for (const { path } of shapes) ctx.stroke(path);
  for (const { path, coats } of shapes) {
    for (const coat of coats) {
      ctx.fillStyle = coat;
      ctx.fill(path);
    }
  }
  return ctx.canvas;
}

/**
 * The coats of each paint, in order. A wash over the colour works whatever form that has.
 * @param {string} color
 * @param {boolean} foe
 * @returns {Record<Paint, string[]>}
 */
function paints(color, foe) {
  return {
    body: [color],
    shade: [color, "rgb(16 8 48 / 38%)"],
    light: [color, "rgb(255 255 240 / 52%)"],
    eye: [foe ? "#ff8a5c" : "#a8f0ff"],
    ink: [INK],
    metal: ["#dfe5f2"],
    steel: ["#8f9ab5"],
    bone: ["#efe6cf"],
    wood: ["#8a5a36"],
    skin: ["#f0bd94"],
    gold: [GOLD],
    white: [WHITE],
  };
}

/**
 * A figure on a canvas of its own, for the page.
 * @param {FigureName} figure
 * @param {string} color
 */
export const portrait = (figure, color) =>
  paint(FIGURES[figure].parts, paints(color, false), { stride: 0, detail: 4, outline: 2 });
