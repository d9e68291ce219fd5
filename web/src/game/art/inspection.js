// The overlay of what monsters have in mind.

/** @import { Inspection } from "../../sdk/index.js" */
/** @import { Actor } from "../actor.js" */
/** @import { Pen } from "./pen.js" */
import { sees } from "../camera.js";
import { STATE_COLORS, WHITE } from "./palette.js";
import { FEET, unitOf } from "./sprites.js";

const PLACE_SIZE = 0.2;

/** @param {string} state */
const colorOf = (state) => STATE_COLORS.get(state) ?? WHITE;

/**
 * On the ground: a dashed line to each target, a solid one along each route, and ring places.
 * @param {Pen} pen
 * @param {Inspection} inspection
 * @param {Map<number, Actor>} actors
 */
export function drawRoutes({ ctx, pixel }, { monsters }, actors) {
  ctx.save();
  for (const { id, state, target, route, place } of monsters) {
    const monster = actors.get(id)?.entity;
    if (!monster) continue;
    ctx.strokeStyle = colorOf(state);

    const prey = target === null ? undefined : actors.get(target)?.entity;
    if (prey) {
      ctx.beginPath();
      ctx.moveTo(monster.x, monster.y);
      ctx.lineTo(prey.x, prey.y);
      ctx.setLineDash([3 * pixel, 6 * pixel]);
      ctx.lineWidth = 1.2 * pixel;
      ctx.globalAlpha = 0.6;
      ctx.stroke();
    }

    ctx.beginPath();
    ctx.moveTo(monster.x, monster.y);
    for (const point of route) ctx.lineTo(...point);
    if (place) {
      const [x, y] = place;
      ctx.moveTo(x - PLACE_SIZE, y);
      ctx.lineTo(x, y - PLACE_SIZE);
      ctx.lineTo(x + PLACE_SIZE, y);
      ctx.lineTo(x, y + PLACE_SIZE);
      ctx.closePath();
    }
    ctx.setLineDash([]);
    ctx.lineWidth = 2 * pixel;
    ctx.globalAlpha = 0.9;
    ctx.stroke();
  }
  ctx.restore();
}

/**
 * Under each monster: its state.
 * @param {Pen} pen
 * @param {Inspection} inspection
 * @param {Map<number, Actor>} actors
 */
export function drawMinds(pen, { monsters }, actors) {
  for (const { id, state } of monsters) {
    const actor = actors.get(id);
    if (!actor || actor.dead || !sees(pen.camera, actor.entity, 1)) continue;
    const { x, y } = actor.entity;
    pen.write(state, x, y + (FEET + 4) * unitOf(actor) + 6 * pen.pixel, 11, colorOf(state));
  }
}
