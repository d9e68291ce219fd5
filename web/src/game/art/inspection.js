// The overlay of what monsters have in mind.

/** @import { Inspection } from "../../sdk/index.js" */
/** @import { Actor } from "../actor.js" */
/** @import { Pen } from "./pen.js" */
import { sees } from "../camera.js";
import { ACTIVITY_COLORS, STATE_COLORS, WHITE } from "./palette.js";
import { FEET, unitOf } from "./sprites.js";

/** @typedef {Inspection["monsters"][number]} Plan */

/** In tiles. */
const PLACE_SIZE = 0.2;
const CUT_OFF_SIZE = 0.3;
const SEARCH_SIZE = 0.55;

/**
 * What it is about, unless a blow has taken over.
 * @param {Plan} plan
 */
const labelOf = ({ state, activity }) =>
  (state === "attack" || state === "stagger" ? null : activity)?.replace("_", " ") ?? state;

/** @param {Plan} plan */
export function colorOf(plan) {
  const label = labelOf(plan);
  return ACTIVITY_COLORS.get(label) ?? STATE_COLORS.get(label) ?? WHITE;
}

/**
 * On the ground: a dashed line to each target, a solid one along each route, and marks at ring
 * places, cut-off points and the spots that are being searched.
 * @param {Pen} pen
 * @param {Inspection} inspection
 * @param {Map<number, Actor>} actors
 */
export function drawRoutes({ ctx, pixel }, { monsters }, actors) {
  ctx.save();
  for (const plan of monsters) {
    const { id, target, route, place, search, cut_off } = plan;
    const monster = actors.get(id)?.entity;
    if (!monster) continue;
    ctx.strokeStyle = colorOf(plan);

    // One that searches does not know where its target is.
    const prey = target === null || search ? undefined : actors.get(target)?.entity;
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
    if (cut_off) {
      const [x, y] = cut_off;
      for (const across of [CUT_OFF_SIZE, -CUT_OFF_SIZE]) {
        ctx.moveTo(x - across, y - CUT_OFF_SIZE);
        ctx.lineTo(x + across, y + CUT_OFF_SIZE);
      }
    }
    if (search) {
      const [x, y] = search;
      for (const radius of [SEARCH_SIZE, SEARCH_SIZE / 3]) {
        ctx.moveTo(x + radius, y);
        ctx.arc(x, y, radius, 0, 2 * Math.PI);
      }
    }
    ctx.setLineDash([]);
    ctx.lineWidth = 2 * pixel;
    ctx.globalAlpha = 0.9;
    ctx.stroke();
  }
  ctx.restore();
}

/**
 * Under each monster: what it is doing.
 * @param {Pen} pen
 * @param {Inspection} inspection
 * @param {Map<number, Actor>} actors
 */
export function drawMinds(pen, { monsters }, actors) {
  for (const plan of monsters) {
    const actor = actors.get(plan.id);
    if (!actor || actor.dead || !sees(pen.camera, actor.entity, 1)) continue;
    const { x, y } = actor.entity;
    pen.write(labelOf(plan), x, y + (FEET + 4) * unitOf(actor) + 6 * pen.pixel, 11, colorOf(plan));
  }
}
