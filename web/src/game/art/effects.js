// Short animations, started by the server's events.

/** @import { Ability, Area } from "../../sdk/index.js" */
/** @import { Actor } from "../actor.js" */
/** @import { Side } from "../catalog.js" */
/** @import { Sprite } from "../sprites/sprite.js" */
/** @import { Pen } from "./pen.js" */
import { sees } from "../camera.js";
import { dyingOf } from "../sprites/bodies.js";
import { drawSpriteArea, lengthOf } from "../sprites/spells.js";
import { drawBurst } from "./areas.js";
import { blowColor, drawBlow, isAtUser, reachOf } from "./attacks.js";
import { drawLikeness } from "./bodies.js";
import { EMBER, GOLD, INK, noise, WHITE } from "./palette.js";
import { ellipse, TAU } from "./pen.js";
import { crownOf, FEET, unitOf } from "./sprites.js";

/** Effects in one layer. In a larger brawl the oldest end early. */
const MAX_EFFECTS = 250;
const BLOW_MILLISECONDS = 260;
const FALL_MILLISECONDS = 450;

/** @typedef {"ground" | "air" | "text"} Layer */
/** @typedef {{x: number, y: number}} Point */

/**
 * @typedef {object} Effect
 * @property {number} born
 * @property {number} life In milliseconds.
 * @property {() => Point} where
 * @property {number} [reach] How far from there it draws, in tiles.
 * @property {boolean} [stands] Whether it is upright, and not slanted with the ground.
 * @property {(pen: Pen, age: number) => void} draw With the pen at `where`, and age from 0 to 1.
 */

export class Effects {
  /** @type {Record<Layer, Effect[]>} */
  #layers = { ground: [], air: [], text: [] };
  /** Makes each effect scatter in its own way. */
  #serial = 0;

  /**
   * An item flies to the hero that took it.
   * @param {Actor} item
   * @param {Actor} hero
   * @param {number} now
   */
  pickup(item, hero, now) {
    this.#add("air", {
      born: now,
      life: 220,
      stands: true,
      where: () => hero.entity,
      draw(pen, age) {
        const [from, to, size] = [item.entity, hero.entity, unitOf(item) * (1 - age / 2)];
        pen.ctx.translate((from.x - to.x) * (1 - age), (from.y - to.y) * (1 - age) - age * 0.4);
        pen.ctx.scale(size, size);
        drawLikeness(pen, item, age > 0.6);
      },
    });
  }

  /**
   * A column of light where a hero enters or comes back to life.
   * @param {Actor} actor
   * @param {number} now
   */
  arrive(actor, now) {
    const unit = unitOf(actor);
    this.#add("air", {
      born: now,
      life: 700,
      stands: true,
      where: () => actor.entity,
      draw({ ctx }, age) {
        ctx.scale(unit, unit);
        const beam = ctx.createLinearGradient(0, -70, 0, FEET);
        beam.addColorStop(0, `${GOLD}00`);
        beam.addColorStop(1, GOLD);
        ctx.globalAlpha = 0.8 * (1 - age);
        ctx.fillStyle = beam;
        ctx.fillRect(-11 * (1 - age), -70, 22 * (1 - age), 70 + FEET);
        ctx.strokeStyle = GOLD;
        ctx.lineWidth = 1.5;
        ellipse(ctx, 0, FEET, 10 + 22 * age, 5 + 11 * age);
        ctx.stroke();
      },
    });
  }

  /**
   * @param {Pen} pen
   * @param {Layer} layer
   */
  draw(pen, layer) {
    const live = this.#layers[layer].filter(({ born, life }) => pen.now < born + life);
    this.#layers[layer] = live;
    for (const { born, life, where, reach = 3, stands, draw } of live) {
      const origin = where();
      if (!sees(pen.camera, origin, reach)) continue;
      const show = () => pen.at(origin, () => draw(pen, (pen.now - born) / life));
      if (stands) pen.upright(origin, show);
      else show();
    }
  }

  /**
   * @param {Layer} layer
   * @param {Effect} effect
   */
  #add(layer, effect) {
    if (this.#layers[layer].push(effect) > MAX_EFFECTS) this.#layers[layer].shift();
  }

  /**
   * @param {Actor} user
   * @param {Ability} ability
   * @param {number} aim In degrees.
   * @param {number} now
   * @param {Sprite} [sprite] The ability's.
   */
  attack(user, ability, aim, now, sprite) {
    user.struckAt = user.windupAt = now;
    user.used = ability;
    const { radius } = user.entity;
    const isSwung = isAtUser(ability) && ability.shape !== "bolt" && ability.shape !== "line";
    if (sprite && (isSwung || ability.affects === "self")) {
      const place = { aim, reach: isSwung ? reachOf(ability, radius) : 2 * radius };
      return this.#play(sprite, ability, place, () => user.entity, now);
    }
    const blow = { radius, aim: (aim * Math.PI) / 180, color: blowColor(ability, user.side) };
    const seconds =
      ability.shape === "dash" ? ability.range / (ability.speed || 1) : ability.active;
    // Foes' blows go under the bodies, or a pack's would hide the hero.
    this.#add(user.side === "foe" ? "ground" : "air", {
      born: now,
      life: BLOW_MILLISECONDS + seconds * 1000,
      where: () => user.entity,
      reach: reachOf(ability, radius),
      draw: ({ ctx }, age) => drawBlow(ctx, ability, blow, age),
    });
  }

  /**
   * @param {Sprite} sprite
   * @param {Ability} ability
   * @param {Pick<Area, "aim" | "reach">} place
   * @param {() => Point} where
   * @param {number} now
   */
  #play(sprite, ability, place, where, now) {
    const life = lengthOf(sprite);
    /** @type {Effect["draw"]} */
    const draw = (pen, age) => drawSpriteArea(pen, sprite, ability, place, (age * life) / 1000);
    this.#add("air", { born: now, life, where, reach: place.reach * sprite.sheet.size + 1, draw });
  }

  /**
   * An area that hits once bursts, and a large burst leaves a scorch.
   * @param {Area} area
   * @param {Ability} ability
   * @param {Side} side
   * @param {number} now
   * @param {Sprite} [sprite] The ability's.
   */
  land(area, ability, side, now, sprite) {
    if (ability.linger || (area.follows && ability.channel)) return;
    if (sprite && ability.shape !== "bolt")
      return this.#play(sprite, ability, area, () => area, now);
    const color = blowColor(ability, side);
    const place = { born: now, where: () => area, reach: area.reach + 1 };
    this.#add("air", {
      ...place,
      life: 420,
      draw: (pen, age) => drawBurst(pen, area, ability, color, age),
    });
    if (ability.shape !== "circle" || ability.affects !== "enemies") return;
    this.sparks(area, color, area.reach * 1.25, now);
    this.#add("ground", {
      ...place,
      life: 3000,
      draw({ ctx }, age) {
        ctx.fillStyle = INK;
        ctx.globalAlpha = 0.16 * (1 - age);
        for (const share of [0.7, 0.45]) {
          ellipse(ctx, 0, 0, area.reach * share);
          ctx.fill();
        }
      },
    });
  }

  /**
   * @param {Actor} actor
   * @param {number} now
   */
  death(actor, now) {
    const { entity, look, flip } = actor;
    const unit = unitOf(actor);
    const seed = this.#serial++;
    this.sparks(entity, look.color, 0.7 + entity.radius * 1.5, now);
    this.#add("ground", {
      born: now,
      life: 6000,
      where: () => entity,
      draw({ ctx }, age) {
        ctx.scale(unit, unit);
        ctx.fillStyle = look.color;
        ctx.globalAlpha = Math.min(0.5 * (1 - age), 0.16);
        for (let blot = 0; blot < 5; blot++) {
          const [x, y] = [noise(seed, blot) - 0.5, noise(seed, blot, 1) - 0.5];
          ellipse(ctx, x * blot * 7, FEET + y * blot * 4, 8 - blot * 1.5, 4.5 - blot * 0.8);
          ctx.fill();
        }
      },
    });
    const dying = dyingOf(actor) * 1000;
    // A hero who can show that it has fallen stays, and shows that itself.
    if (dying && entity.kind === "hero") return;
    // The monster itself may have gone already.
    actor.update({ ...entity, state: "dead" }, now);
    this.#add("air", {
      born: now,
      life: dying + FALL_MILLISECONDS,
      stands: true,
      where: () => entity,
      draw(pen, age) {
        pen.ctx.scale(unit, unit);
        pen.ctx.translate(0, FEET);
        if (!dying) pen.ctx.rotate(-1.5 * flip * Math.min(age * 2, 1));
        pen.ctx.translate(0, -FEET);
        if (!look.art?.sprite) pen.ctx.scale(flip, 1);
        pen.ctx.globalAlpha = Math.min(2 * (1 - age) * (1 + dying / FALL_MILLISECONDS), 1);
        drawLikeness(pen, actor, !dying && age < 0.2);
      },
    });
  }

  /**
   * @param {Point} point
   * @param {string} color
   * @param {number} reach
   * @param {number} now
   */
  sparks(point, color, reach, now) {
    const seed = this.#serial++;
    this.#add("air", {
      born: now,
      life: 280,
      where: () => point,
      draw({ ctx, pixel }, age) {
        ctx.beginPath();
        for (let spark = 0; spark < 6; spark++) {
          const angle = ((spark + noise(seed, spark)) / 6) * TAU;
          const far = reach * (0.6 + 0.4 * noise(seed, spark, 1));
          const [tail, head] = [far * (0.25 + 0.75 * age), far * (0.4 + 0.6 * Math.sqrt(age))];
          ctx.moveTo(tail * Math.cos(angle), tail * Math.sin(angle));
          ctx.lineTo(head * Math.cos(angle), head * Math.sin(angle));
        }
        ctx.strokeStyle = color;
        ctx.lineWidth = (3 - 2.5 * age) * pixel;
        ctx.stroke();
      },
    });
  }

  /**
   * @param {Actor} target
   * @param {number} amount
   * @param {string} color
   * @param {string} sign
   * @param {number} now
   */
  number(target, amount, color, sign, now) {
    if (amount === 0) return;
    // Numbers leave to each side by turns, clear of the name and of one another.
    const turn = target.numbersShown++;
    const drift = turn % 2 ? 1 : -1;
    const rise = 0.9 - 0.4 * ((turn >> 1) % 3);
    const { entity } = target;
    const [x, y] = [drift * entity.radius, crownOf(target) - entity.y];
    const size = color === WHITE || color === EMBER ? 13 : 17;
    this.#add("text", {
      born: now,
      life: 800,
      stands: true,
      where: () => entity,
      draw(pen, age) {
        const flown = 1 - (1 - age) ** 3;
        pen.ctx.globalAlpha = Math.min(3 * (1 - age), 1);
        pen.write(sign + amount, x + drift * flown * 0.5, y + 0.2 - flown * rise, size, color);
      },
    });
  }
}
