// What a monster with a field of view sees and hears.

/** @import { GameMap, Inspection } from "../../sdk/index.js" */
/** @import { Actor } from "../actor.js" */
/** @import { Pen } from "./pen.js" */
import { sees } from "../camera.js";
import { clearance } from "../sight.js";
import { colorOf } from "./inspection.js";

const RADIANS = Math.PI / 180;
/** In degrees. */
const RAY_GAP = 3;
/** Each takes thousands of looks at the map. */
const MAX_CONES = 40;

/**
 * On the ground: each field of view as far as walls let it reach, and a ring for hearing.
 * @param {Pen} pen
 * @param {Inspection} inspection
 * @param {Map<number, Actor>} actors
 * @param {GameMap} map
 */
export function drawCones({ ctx, pixel, camera }, { monsters }, actors, map) {
  let drawn = 0;
  ctx.save();
  ctx.lineWidth = pixel;
  for (const plan of monsters) {
    const [{ cone }, monster] = [plan, actors.get(plan.id)?.entity];
    if (!cone || !monster || !sees(camera, monster, cone.sight)) continue;
    if (++drawn > MAX_CONES) break;
    const { x, y } = monster;
    ctx.strokeStyle = ctx.fillStyle = colorOf(plan);

    ctx.beginPath();
    ctx.moveTo(x, y);
    const gaps = Math.ceil(cone.angle / RAY_GAP) || 1;
    for (let ray = 0; ray <= gaps; ray++) {
      // The entity's facing keeps time with its body on the screen; the cone's is ahead of both.
      const angle = (monster.facing + cone.angle * (ray / gaps - 0.5)) * RADIANS;
      const far = clearance(map, monster, angle, cone.sight, "sight");
      ctx.lineTo(x + Math.cos(angle) * far, y + Math.sin(angle) * far);
    }
    ctx.closePath();
    ctx.globalAlpha = 0.16;
    ctx.fill();
    ctx.moveTo(x + cone.hearing, y);
    ctx.arc(x, y, cone.hearing, 0, 2 * Math.PI);
    ctx.globalAlpha = 0.5;
    ctx.stroke();
  }
  ctx.restore();
}
