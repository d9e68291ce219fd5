/** @import { Ability } from "../../sdk/index.js" */
/** @import { Actor } from "../actor.js" */
/** @import { Pen } from "./pen.js" */
import { drawSprite, dyingOf } from "../sprites/bodies.js";
import { windupShare } from "./attacks.js";
import { FIGURES } from "./figures.js";
import { SIDE_COLORS } from "./palette.js";
import { ellipse } from "./pen.js";
import { drawParts, FEET, unitOf } from "./sprites.js";
import { GRAVE, WEAPONS } from "./things.js";

const FLASH_MILLISECONDS = 90;
const SWING_MILLISECONDS = 220;
const LANDING_MILLISECONDS = 200;
const LEAP_MILLISECONDS = 350;
/** Radians that a body turns for each tile that it rolls. */
const ROLL = 2.2;

/**
 * From 1 at a moment down to 0 so many milliseconds later.
 * @param {Pen} pen
 * @param {number} moment
 * @param {number} length
 */
const fading = ({ now }, moment, length) => Math.max(1 - (now - moment) / length, 0);

/**
 * The shadow, which stays on the ground under a hopper, and a ring in the colour of its side.
 * @param {Pen} pen
 * @param {Actor} actor
 */
export function drawFooting({ ctx, pixel }, actor) {
  const { entity, side } = actor;
  const unit = unitOf(actor);
  const [x, y] = [entity.x, entity.y + (FEET - 1) * unit];
  const shadow = actor.isItem ? unit * 0.6 : unit / (1 + entity.z * 0.4);
  ellipse(ctx, x, y, 10.5 * shadow, 5.5 * shadow);
  ctx.fillStyle = "rgb(6 7 14 / 45%)";
  ctx.fill();
  if (actor.isItem) return;

  if (entity.z > 0) ellipse(ctx, x, y, 10.5 * unit, 5.5 * unit);
  ctx.strokeStyle = SIDE_COLORS[side];
  ctx.lineWidth = (side === "self" ? 2.2 : 1.5) * pixel;
  ctx.globalAlpha = side === "self" ? 1 : 0.75;
  ctx.stroke();
  ctx.globalAlpha = 1;
}

/**
 * @param {Pen} pen
 * @param {Actor} actor
 * @param {Ability | undefined} ability What it is winding up.
 */
export function drawBody(pen, actor, ability) {
  const { entity, look, flip } = actor;
  const unit = unitOf(actor);
  if (actor.isItem) return drawItem(pen, actor);
  if (actor.dead) {
    // A monster's fall is an effect, since the monster itself is soon gone.
    if (entity.kind !== "hero") return;
    pen.at(entity, (ctx) => {
      ctx.scale(unit, unit);
      if (dyingOf(actor)) drawSprite(pen, actor);
      else drawParts(pen, actor, "grave", GRAVE);
    });
    return;
  }

  const flash = fading(pen, actor.hitAt, FLASH_MILLISECONDS) > 0;
  if (look.art?.isExpected) {
    // A sprite has its own ways to move.
    pen.at({ x: entity.x, y: entity.y - entity.z }, (ctx) => {
      ctx.scale(unit, unit);
      if (actor.rolled) ctx.globalAlpha = 0.7;
      drawSprite(pen, actor, { ability, flash });
    });
    return;
  }

  const windup = ability && !actor.has("channel") ? windupShare(pen, actor, ability) : 0;
  const swing = fading(pen, actor.struckAt, SWING_MILLISECONDS);
  const gait = entity.z > 0 ? 0 : Math.sin((actor.walked / unit) * 0.2);
  const breath = 0.02 * Math.sin(pen.now / 320 + entity.id);
  const landing = fading(pen, actor.landedAt, LANDING_MILLISECONDS);
  const squash = breath + 0.14 * windup + 0.3 * landing - (entity.z > 0 ? 0.1 : 0);
  const lunge = 5 * swing - 2 * windup;
  const reel = entity.state === "stagger" ? -0.25 * flip : 0;

  pen.at({ x: entity.x, y: entity.y - entity.z }, (ctx) => {
    ctx.scale(unit, unit);
    ctx.translate(lunge * Math.cos(actor.facing), lunge * Math.sin(actor.facing) - Math.abs(gait));
    if (actor.rolled) {
      ctx.rotate(actor.rolled * ROLL);
      ctx.scale(0.85, 0.85);
      ctx.globalAlpha = 0.7;
    }
    ctx.save();
    ctx.translate(0, FEET);
    ctx.rotate(reel);
    ctx.scale(flip * (1 + squash), 1 - squash);
    ctx.translate(0, -FEET);
    drawParts(pen, actor, "body", FIGURES[look.figure].parts, { stride: Math.round(gait), flash });
    ctx.restore();
    drawWeapon(pen, actor, windup, swing);
  });
}

/**
 * An item leaps as it appears, and then bobs.
 * @param {Pen} pen
 * @param {Actor} actor
 */
function drawItem(pen, actor) {
  const { entity } = actor;
  const unit = unitOf(actor);
  const leap = Math.sin(Math.PI * fading(pen, actor.metAt, LEAP_MILLISECONDS));
  pen.at(entity, (ctx) => {
    ctx.scale(unit, unit);
    ctx.translate(0, -1 - 16 * leap + 1.2 * Math.sin(pen.now / 260 + entity.id));
    drawLikeness(pen, actor);
  });
}

/**
 * Its sprite or its figure, at rest. The pen must be at its centre, in a figure's units.
 * @param {Pen} pen
 * @param {Actor} actor
 */
export function drawLikeness(pen, actor, flash = false) {
  if (actor.look.art?.isExpected) drawSprite(pen, actor, { flash });
  else drawParts(pen, actor, "body", FIGURES[actor.look.figure].parts, { flash });
}

/**
 * A bow or a spear points along the aim. The rest are carried raised, drawn back, and swung through it.
 * @param {Pen} pen
 * @param {Actor} actor
 * @param {number} windup
 * @param {number} swing
 */
function drawWeapon(pen, actor, windup, swing) {
  const { weapon } = actor.look;
  if (!weapon) return;
  const { ctx } = pen;
  const raised = swing > 0 ? -0.7 + 2 * Math.sqrt(swing) : -0.7 - 1.3 * windup;
  ctx.translate(Math.cos(actor.facing) * 4 + actor.flip * 4, Math.sin(actor.facing) * 3 - 2);
  ctx.rotate(actor.facing + (weapon === "bow" || weapon === "spear" ? 0 : raised * actor.flip));
  drawParts(pen, actor, weapon, WEAPONS[weapon]);
}
