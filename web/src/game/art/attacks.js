// What an ability shows at its user: the warning before a blow, the blow, and bolts in flight.

/** @import { Ability, Bolt, GameMap, Point } from "../../sdk/index.js" */
/** @import { Actor } from "../actor.js" */
/** @import { Side } from "../catalog.js" */
/** @import { Pen } from "./pen.js" */
import { sees } from "../camera.js";
import { colorOf } from "../fields.js";
import { clearance, lanesOf } from "../sight.js";
import { BLOW_COLORS, HEALING, WHITE } from "./palette.js";
import { ellipse, TAU } from "./pen.js";

/** Half the width of the line that warns of a bolt, in tiles. */
const SIGHT_LINE = 0.06;
/** In seconds. A friend's warning that is shorter would only flicker. */
const SHORT_WINDUP = 0.2;

/**
 * How much of a wind-up has passed.
 * @param {Pen} pen
 * @param {Actor} actor
 * @param {Ability} ability
 */
export const windupShare = ({ now }, { windupAt }, { windup }) =>
  Math.min((now - windupAt) / (windup * 1000 || 1), 1);

/**
 * @param {Ability} ability
 * @param {Side} side
 */
export const blowColor = ({ affects, look }, side) =>
  colorOf(look?.color) ?? (affects === "allies" ? HEALING : BLOW_COLORS[side]);

/**
 * How far from its user's centre an ability can touch.
 * @param {Ability} ability
 * @param {number} radius
 */
export const reachOf = ({ size, range }, radius) =>
  size ? Math.hypot(...size) / 2 : radius + range;

/**
 * Whether its blow is drawn at its user. The others land as areas, or on the user alone.
 * @param {Ability} ability
 */
export const isAtUser = ({ origin, delay, linger, affects }) =>
  !origin && !delay && !linger && affects !== "self";

/** @param {Ability} ability */
const halfAngle = ({ angle = 360 }) => (angle * Math.PI) / 360;

/**
 * Begins a path round the ground that an arc, circle, box or line covers, or a share of it, from the origin.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Ability} ability
 * @param {number} full Its radius, or a line's length.
 * @param {number} aim In radians.
 */
export function traceArea(ctx, ability, full, aim, share = 1) {
  const reach = full * share;
  ctx.beginPath();
  if (ability.shape === "line") {
    const width = (ability.width ?? 0) * share;
    ctx.rotate(aim);
    ctx.rect(0, -width / 2, full, width);
    ctx.rotate(-aim);
  } else if (ability.size) {
    const [width, height] = [ability.size[0] * share, ability.size[1] * share];
    ctx.rect(-width / 2, -height / 2, width, height);
  } else {
    const half = halfAngle(ability);
    if (half < Math.PI) ctx.moveTo(0, 0);
    ctx.arc(0, 0, reach, aim - half, aim + half);
  }
  ctx.closePath();
}

/**
 * Begins a path along each bolt or along a dash, or a share of it, as far as the first wall.
 * @param {CanvasRenderingContext2D} ctx At the user.
 * @param {Ability} ability
 * @param {Point & {radius: number}} entity
 * @param {number} facing In radians.
 * @param {GameMap} map
 */
export function traceLanes(ctx, ability, entity, facing, map, share = 1) {
  const half = ability.shape === "dash" ? entity.radius : SIGHT_LINE;
  ctx.beginPath();
  for (const turn of lanesOf(ability)) {
    const angle = facing + (turn * Math.PI) / 180;
    const length = share * clearance(map, entity, angle, reachOf(ability, entity.radius));
    const shoulder = Math.max(length - half, 0);
    ctx.save();
    ctx.rotate(angle);
    ctx.moveTo(0, -half);
    ctx.lineTo(shoulder, -half);
    ctx.lineTo(length, 0);
    ctx.lineTo(shoulder, half);
    ctx.lineTo(0, half);
    ctx.closePath();
    ctx.restore();
  }
}

/**
 * The ground that a blow will cover, which fills up as the wind-up runs out.
 * @param {Pen} pen
 * @param {Actor} actor
 * @param {Ability} ability
 * @param {GameMap} map
 */
export function drawWarning(pen, actor, ability, map) {
  const { entity, side } = actor;
  const facing = (entity.facing * Math.PI) / 180;
  if (!sees(pen.camera, entity, reachOf(ability, entity.radius))) return;
  if (!isAtUser(ability) || actor.has("channel")) return drawSigil(pen, actor, ability);
  if (side !== "foe" && ability.windup < SHORT_WINDUP) return;
  const { shape } = ability;
  const most = reachOf(ability, entity.radius);
  const reach = shape === "line" ? clearance(map, entity, facing, most) : most;
  pen.at(entity, (ctx) => {
    /** @param {number} share */
    const trace = (share) =>
      shape === "bolt" || shape === "dash"
        ? traceLanes(ctx, ability, entity, facing, map, share)
        : traceArea(ctx, ability, reach, facing, share);
    fillWarning(pen, ability, side, trace, windupShare(pen, actor, ability), 0.3);
  });
}

/**
 * Outlines the ground that is about to be hit, and fills the share of it for which time has run out.
 * @param {Pen} pen
 * @param {Ability} ability
 * @param {Side} side
 * @param {(share: number) => void} trace
 * @param {number} share
 * @param {number} harmless How strongly to draw one that cannot hurt the player.
 */
export function fillWarning({ ctx, pixel }, ability, side, trace, share, harmless) {
  const threatens = side === "foe" && ability.affects === "enemies";
  const strength = threatens ? 1 : harmless;
  // Danger has one colour, whatever the blow itself looks like.
  ctx.fillStyle = ctx.strokeStyle = threatens ? BLOW_COLORS.foe : blowColor(ability, side);
  trace(1);
  ctx.globalAlpha = 0.16 * strength;
  ctx.fill();
  ctx.globalAlpha = (ability.shape === "bolt" ? 0.3 : 0.8) * strength;
  ctx.lineWidth = 1.5 * pixel;
  ctx.stroke();
  trace(share);
  ctx.globalAlpha = 0.34 * strength;
  ctx.fill();
}

/**
 * A turning ring under one who channels, or casts a spell that will land elsewhere.
 * @param {Pen} pen
 * @param {Actor} actor
 * @param {Ability} ability
 */
function drawSigil(pen, { entity, side }, ability) {
  const radius = entity.radius * 1.9;
  pen.at({ x: entity.x, y: entity.y + entity.radius * 0.6 }, (ctx) => {
    ctx.strokeStyle = ctx.fillStyle = blowColor(ability, side);
    ellipse(ctx, 0, 0, radius, radius * 0.55);
    ctx.globalAlpha = 0.15;
    ctx.fill();
    ctx.globalAlpha = 0.9;
    ctx.lineWidth = 2 * pen.pixel;
    ctx.setLineDash([radius * 0.4, radius * 0.3]);
    ctx.lineDashOffset = (-radius * pen.now) / 300;
    ctx.stroke();
  });
}

/**
 * A blow, with the pen at its user.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Ability} ability
 * @param {{radius: number, aim: number, color: string}} blow
 * @param {number} age From 0 to 1.
 */
export function drawBlow(ctx, ability, { radius, aim, color }, age) {
  const strength = Math.min(2.2 * (1 - age), 1);
  const spread = 1 - (1 - age) ** 4;
  const reach = reachOf(ability, radius);
  ctx.fillStyle = ctx.strokeStyle = color;
  ctx.globalAlpha = strength;

  if (ability.affects === "self") {
    ellipse(ctx, 0, 0, radius * (1 + 2 * spread));
    ctx.lineWidth = 0.1 * (1 - age);
    ctx.stroke();
  } else if (!isAtUser(ability) || ability.shape === "bolt" || ability.shape === "line") {
    ellipse(ctx, Math.cos(aim) * radius * 1.5, Math.sin(aim) * radius * 1.5, 0.22 * (1 - age));
    ctx.fill();
  } else if (ability.shape === "arc") {
    ctx.rotate(aim);
    // Swung downward whichever way its user faces.
    if (Math.cos(aim) < 0) ctx.scale(1, -1);
    const half = halfAngle(ability);
    const [from, to] = [half * (1.4 * age - 1), half * (0.2 + 0.8 * spread)];
    const thickness = Math.min(reach * 0.42, 0.8);
    crescent(ctx, reach, thickness, from, to);
    ctx.fillStyle = WHITE;
    crescent(ctx, reach, thickness * 0.35, from, to);
  } else if (ability.shape === "dash") {
    ctx.rotate(aim);
    for (const lane of [-0.8, 0, 0.8]) {
      const length = Math.min(ability.range, 2.4) * (1 - Math.abs(lane) * 0.45) * spread;
      ellipse(ctx, -radius - length / 2, lane * radius, length / 2, radius * 0.13);
      ctx.fill();
    }
  } else {
    traceArea(ctx, ability, reach, aim, 0.5 + 0.5 * spread);
    ctx.lineWidth = 0.03 + 0.12 * (1 - age);
    ctx.stroke();
    ctx.globalAlpha = 0.25 * strength;
    ctx.fill();
  }
}

/**
 * Fills a sliver of a circle's rim that tapers at both ends, and is thickest near its lead.
 * @param {CanvasRenderingContext2D} ctx
 * @param {number} radius
 * @param {number} thickness
 * @param {number} from
 * @param {number} to
 */
function crescent(ctx, radius, thickness, from, to) {
  const steps = 16;
  ctx.beginPath();
  ctx.arc(0, 0, radius, from, to);
  for (let step = steps; step >= 0; step--) {
    const angle = from + ((to - from) * step) / steps;
    const inner = radius - thickness * Math.sin(((step / steps) ** 1.7 * TAU) / 2);
    ctx.lineTo(inner * Math.cos(angle), inner * Math.sin(angle));
  }
  ctx.fill();
}

const COMET = new Path2D("M0-1A1 1 0 0 1 0 1L-6.5 0Z");
const ARROW = new Path2D("M2 0L-.4 1.1V.3H-4L-5 1H-6.2L-5.4 0L-6.2-1H-5L-4-.3H-.4V-1.1Z");

/**
 * @param {Pen} pen
 * @param {Bolt} bolt
 * @param {Ability | undefined} ability
 * @param {Side} side That of whoever shot it.
 */
export function drawBolt(pen, bolt, ability, side) {
  if (!sees(pen.camera, bolt, 1)) return;
  pen.at(bolt, (ctx) => {
    ctx.rotate(Math.atan2(bolt.velocity[1], bolt.velocity[0]));
    // One that bursts is larger, as a warning of that.
    const asked = Number(ability?.look?.size) || (ability?.on_end ? 1.7 : 1);
    const size = 0.12 * Math.min(Math.max(asked, 0.25), 8);
    ctx.scale(size, size);
    ctx.fillStyle = ability ? blowColor(ability, side) : BLOW_COLORS[side];
    if (ability?.look?.figure === "arrow") {
      ctx.fill(ARROW);
      return;
    }
    if (ability?.homing) {
      for (let puff = 1; puff <= 4; puff++) {
        ctx.globalAlpha = 0.6 - 0.12 * puff;
        ellipse(ctx, -3 - 2 * puff, 0.3 * puff * Math.sin(pen.now / 50 + bolt.id - puff), 0.6);
        ctx.fill();
      }
    }
    ctx.globalAlpha = 0.22;
    ellipse(ctx, -0.6, 0, 2.8, 2);
    ctx.fill();
    ctx.globalAlpha = 1;
    ctx.fill(COMET);
    ctx.scale(0.55, 0.55);
    ctx.fillStyle = WHITE;
    ctx.fill(COMET);
  });
}
