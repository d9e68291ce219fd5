// What lands away from a body or stays after its blow: warnings, pools, bursts and beams.

/** @import { Ability, Area, Entity, GameMap, Point } from "../../sdk/index.js" */
/** @import { Preview } from "../aiming.js" */
/** @import { Side } from "../catalog.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Sprite } from "../sprites/sprite.js" */
import { sees } from "../camera.js";
import { drawSpriteArea } from "../sprites/spells.js";
import { clearance } from "../sight.js";
import { blowColor, fillWarning, traceLanes, reachOf, traceArea } from "./attacks.js";
import { MOTES } from "./marks.js";
import { BLOW_COLORS, INK, noise, WHITE } from "./palette.js";
import { ellipse } from "./pen.js";

/** Seconds in which a pool spreads, and in which it dries up. */
const SPREAD = 0.18;
const DRY = 0.4;
/** Seconds for which a meteor is seen falling, and the tiles from which it falls. */
const FALL = 0.45;
const SKY = 9;
const MAX_MOTES = 18;

/** @typedef {Pick<Area, "x" | "y" | "aim" | "reach" | "width">} Place */

/** @param {number} degrees */
const radians = (degrees) => (degrees * Math.PI) / 180;

/** @param {Ability} ability One that shoots from a point touches nothing there. */
const coversGround = ({ shape }) => shape !== "bolt" && shape !== "dash";

/** @param {Ability} ability A line that lingers is a strip of pool if its look says what rises. */
const isBeam = ({ shape, linger, look }) => shape === "line" && !(linger && look?.figure);

/**
 * A point of an area, from two numbers from 0 to 1.
 * @param {Ability} ability
 * @param {Place} place
 * @param {number} along
 * @param {number} across
 */
function pointIn({ shape, angle = 360, size }, { aim, reach, width }, along, across) {
  if (size) return { x: size[0] * (along - 0.5), y: size[1] * (across - 0.5) };
  const isLine = shape === "line";
  const turn = radians(aim + (isLine ? 0 : angle * (across - 0.5)));
  const [far, aside] = isLine
    ? [reach * along, width * (across - 0.5)]
    : [0.85 * reach * Math.sqrt(along), 0];
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  return { x: far * cos - aside * sin, y: far * sin + aside * cos };
}

/**
 * Begins a path round an area, or a share of it, with the pen at its place.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Ability} ability
 * @param {Place} place
 */
function trace(ctx, ability, { aim, reach, width }, share = 1) {
  if (coversGround(ability)) traceArea(ctx, { ...ability, width }, reach, radians(aim), share);
  else ellipse(ctx, 0, 0, 0.45 * share);
}

/**
 * An area's part on the ground: its warning, and then its pool.
 * @param {Pen} pen
 * @param {Area} area
 * @param {Ability} ability
 * @param {Side} side That of its owner.
 * @param {Sprite} [sprite] The ability's.
 */
export function drawGround(pen, area, ability, side, sprite) {
  const { age, delay, linger, reach } = area;
  if (!sees(pen.camera, area, Math.max(reach, reachOf(ability, 0)))) return;
  pen.at(area, (ctx) => {
    /** @param {number} share */
    const outline = (share) => trace(ctx, ability, area, share);
    if (age < delay) fillWarning(pen, ability, side, outline, age / delay, 0.6);
    else if (linger === 0 || isBeam(ability)) return;
    else if (sprite && coversGround(ability))
      drawSpriteArea(pen, sprite, ability, area, age - delay);
    else drawPool(pen, area, ability, side);
  });
}

/**
 * @param {Pen} pen At the pool.
 * @param {Area} area
 * @param {Ability} ability
 * @param {Side} side
 */
function drawPool({ ctx, pixel, now }, area, ability, side) {
  const { id, age, delay, linger, reach } = area;
  const color = blowColor(ability, side);
  const size = Math.min(0.4 + (0.6 * (age - delay)) / SPREAD, 1);
  const strength = Math.min(Math.max((delay + linger - age) / DRY, 0.15), 1);
  const pulse = ability.every ? 1 - (((age - delay) / ability.every) % 1) : 0;
  ctx.fillStyle = color;
  trace(ctx, ability, area, size);
  ctx.globalAlpha = (0.2 + 0.1 * pulse) * strength;
  ctx.fill();
  // Danger has one colour, whatever the pool itself looks like.
  ctx.strokeStyle = side === "foe" && ability.affects === "enemies" ? BLOW_COLORS.foe : color;
  ctx.lineWidth = 2 * pixel;
  ctx.globalAlpha = 0.85 * strength;
  ctx.stroke();
  if (!coversGround(ability)) return;

  ctx.clip();
  ctx.globalAlpha = 0.16 * strength;
  for (let swirl = 0; swirl < 4; swirl++) {
    const turn = now / (1900 + 500 * swirl) + swirl * 1.7 + id;
    ellipse(ctx, Math.cos(turn) * reach * 0.45, Math.sin(turn) * reach * 0.45, reach * 0.45);
    ctx.fill();
  }
  const usual = ability.affects === "allies" ? "crosses" : "bubbles";
  const mote = MOTES.get(String(ability.look?.figure)) ?? MOTES.get(usual);
  for (let nth = 0; mote && nth < Math.min(3 + 3 * reach * reach, MAX_MOTES); nth++) {
    const time = now / 900 + noise(id, nth);
    const [round, life] = [Math.floor(time), time % 1];
    const { x, y } = pointIn(ability, area, noise(round, nth, id), noise(nth, round, id + 1));
    const scale = 0.05 * Math.sin(life * Math.PI) ** 0.5;
    ctx.save();
    ctx.translate(x, y - 0.25 * life);
    ctx.scale(scale, scale);
    ctx.globalAlpha = 0.9 * strength;
    ctx.fill(mote, "evenodd");
    ctx.restore();
  }
}

/**
 * An area's part in the air: a beam, or the meteor that ends a warning.
 * @param {Pen} pen
 * @param {Area} area
 * @param {Ability} ability
 * @param {Side} side
 * @param {Sprite} [sprite] The ability's.
 */
export function drawAir(pen, area, ability, side, sprite) {
  const { age, delay, linger, reach } = area;
  if (!sees(pen.camera, area, reach + 2)) return;
  const color = blowColor(ability, side);
  const left = (delay - age) / Math.min(FALL, delay);
  if (isBeam(ability)) {
    if (age < delay || linger === 0) return;
    pen.at(area, () =>
      sprite
        ? drawSpriteArea(pen, sprite, ability, area, age - delay)
        : drawBeam(pen, area, color, 1),
    );
  } else if (ability.origin === "aim" && !linger && left > 0 && left <= 1) {
    if ((ability.look?.figure ?? "meteor") !== "meteor") return;
    const above = { x: area.x - 0.35 * SKY * left, y: area.y - SKY * left };
    pen.at(above, (ctx) => drawMeteor(ctx, Math.min(0.2 + 0.12 * reach, 0.7), color));
  }
}

const TAIL = new Path2D("M0-1A1 1 0 0 1 0 1L-7 0Z");

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {number} size
 * @param {string} color
 */
function drawMeteor(ctx, size, color) {
  ctx.rotate(Math.atan2(1, 0.35));
  for (const [scale, alpha, fill] of /** @type {const} */ ([
    [size * 1.5, 0.25, color],
    [0.7, 1, color],
    [0.55, 0.9, WHITE],
  ])) {
    ctx.scale(scale, scale);
    ctx.globalAlpha = alpha;
    ctx.fillStyle = fill;
    ctx.fill(TAIL);
  }
}

/**
 * @param {Pen} pen At the beam's start.
 * @param {Place} beam
 * @param {string} color
 * @param {number} strength From 0 to 1.
 */
function drawBeam({ ctx, now }, { aim, reach, width }, color, strength) {
  const thickness = Math.max(width, 0.12) * strength * (0.92 + 0.08 * Math.sin(now / 45));
  // It starts clear of its user's body.
  const start = Math.min(0.4 + thickness / 2, reach);
  ctx.rotate(radians(aim));
  for (const [share, alpha, stroke] of /** @type {const} */ ([
    [1.25, 0.22, color],
    [0.62, 0.85, color],
    [0.24, 1, WHITE],
  ])) {
    ctx.globalAlpha = alpha;
    ctx.strokeStyle = ctx.fillStyle = stroke;
    ctx.lineWidth = thickness * share;
    ctx.beginPath();
    ctx.moveTo(start, 0);
    ctx.lineTo(reach, 0);
    ctx.stroke();
    ellipse(ctx, reach, 0, thickness * share * (0.8 + 0.12 * Math.sin(now / 60)));
    ctx.fill();
  }
  for (let along = start + ((now / 70) % 1.4); along < Math.min(reach, 64); along += 1.4) {
    ellipse(ctx, along, 0, 0.2, thickness * 0.24);
    ctx.fill();
  }
}

/**
 * The moment at which an area lands, with the pen at its place.
 * @param {Pen} pen
 * @param {Area} area
 * @param {Ability} ability
 * @param {string} color
 * @param {number} age From 0 to 1.
 */
export function drawBurst(pen, area, ability, color, age) {
  const { ctx } = pen;
  if (ability.shape === "line") return drawBeam(pen, area, color, 1 - age * age);
  const spread = 1 - (1 - age) ** 4;
  ctx.fillStyle = ctx.strokeStyle = color;
  trace(ctx, ability, area, 0.4 + 0.6 * spread);
  ctx.globalAlpha = 0.55 * (1 - age);
  ctx.fill();
  ctx.globalAlpha = Math.min(2 * (1 - age), 1);
  ctx.lineWidth = 0.03 + 0.2 * (1 - age);
  ctx.stroke();
  ctx.fillStyle = WHITE;
  ctx.globalAlpha = 0.85 * (1 - age) ** 3;
  trace(ctx, ability, area, 0.25 + 0.4 * spread);
  ctx.fill();
}

/**
 * How far an ability that is being aimed reaches, and what it would cover.
 * @param {Pen} pen
 * @param {Preview} preview
 * @param {{hero: Entity, map: GameMap, isReady: boolean}} user
 * @param {Ability | undefined} sequel What lands where it ends.
 */
export function drawPreview(pen, { ability, at }, { hero, map, isReady }, sequel) {
  const { ctx, pixel } = pen;
  const color = isReady ? blowColor(ability, "self") : "#8b90a6";
  const angle = Math.atan2(at.y - hero.y, at.x - hero.x);
  const isAimed = ability.origin === "aim";
  /** Outlined, so that it shows on any floor. */
  const paint = (/** @type {number} */ fill) => {
    ctx.fillStyle = color;
    ctx.globalAlpha = fill;
    ctx.fill();
    for (const [stroke, width, alpha] of /** @type {const} */ ([
      [INK, 4, 0.35],
      [color, 2, 1],
    ])) {
      [ctx.strokeStyle, ctx.lineWidth, ctx.globalAlpha] = [stroke, width * pixel, alpha];
      ctx.stroke();
    }
  };
  /** @type {(it: Ability, from: Point, radius: number) => void} */
  const cover = (it, from, radius) =>
    pen.at(from, () => {
      const reach = it.radius ?? radius + it.range;
      const length = it.shape === "line" ? clearance(map, from, angle, reach) : reach;
      if (coversGround(it)) traceArea(ctx, it, length, angle);
      else traceLanes(ctx, it, { ...from, radius }, angle, map);
      paint(0.2);
    });

  if (isAimed) {
    pen.at(hero, () => {
      ellipse(ctx, 0, 0, hero.radius + ability.range);
      ctx.setLineDash([7 * pixel, 9 * pixel]);
      paint(0.04);
    });
    pen.at(at, () => {
      ellipse(ctx, 0, 0, 3 * pixel);
      paint(1);
    });
  }
  cover(ability, isAimed ? at : hero, isAimed ? 0 : hero.radius);
  if (isAimed && sequel && coversGround(sequel)) cover(sequel, at, 0);
}
