/** @import { Area, Entity, Frame, Game, Inspection, Point } from "../sdk/index.js" */
/** @import { Preview } from "./aiming.js" */
/** @import { Pen } from "./art/pen.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Catalog, Side } from "./catalog.js" */
/** @import { Figure } from "./scenery/scenery.js" */
import { Actor } from "./actor.js";
import { drawAir, drawGround, drawPreview } from "./art/areas.js";
import { drawBolt, drawWarning } from "./art/attacks.js";
import { drawBeacon } from "./art/beacons.js";
import { drawBody, drawFooting } from "./art/bodies.js";
import { Effects } from "./art/effects.js";
import { Fog } from "./art/fog.js";
import { drawCones } from "./art/cones.js";
import { drawMinds, drawRoutes } from "./art/inspection.js";
import { drawMarks } from "./art/marks.js";
import { EMBER, GOLD, HEALING, SIDE_COLORS, WHITE } from "./art/palette.js";
import { PORTAL_COLOR } from "./art/portals.js";
import { drawTags } from "./art/status.js";
import { sees, toScreen } from "./camera.js";
import { through } from "./lens.js";
import { Stage } from "./scenery/stage.js";
import { drawSpriteBolt } from "./sprites/spells.js";

const MAX_BEACONS = 24;
/** Events that wait for a frame. A hidden tab draws none, and must not hoard them. */
const MAX_CUES = 1000;
/** Milliseconds between flashes, for each tile of radius, or a boss would be white all the time. */
const FLASH_GAP = 800;
const SHAKE_MILLISECONDS = 180;
const CALM = matchMedia("(prefers-reduced-motion: reduce)");

/** Draws one map and all that is on it, back to front. */
export class Scene {
  #game;
  #catalog;
  #pen;
  #stage;
  #fog;
  #effects = new Effects();
  /** @type {Map<number, Actor>} */
  #actors = new Map();
  /** @type {((now: number) => void)[]} */
  #cues = [];
  /** @type {Map<number, Side>} */
  #areaSides = new Map();
  #stops;

  /**
   * @param {Game} game
   * @param {Catalog} catalog
   * @param {Pen} pen
   */
  constructor(game, catalog, pen) {
    this.#game = game;
    this.#catalog = catalog;
    this.#pen = pen;
    this.#stage = new Stage(game);
    this.#fog = catalog.welcome.fog ? new Fog(catalog.welcome, game.map) : null;
    const effects = this.#effects;
    this.#stops = [
      game.on("ground", () => this.#fog?.repaint()),
      game.on("attack", ({ by, ability: name, aim }) =>
        this.#cue(by, (user, now) => {
          const ability = this.#abilityOf(user, name);
          if (ability) effects.attack(user, ability, aim, now, catalog.spriteOf(name));
        }),
      ),
      game.on("hit", (hit) => this.#cue(hit.target, (it, now) => this.#harm(it, hit, false, now))),
      // What a script deals has no ability, and is shown as a blow.
      game.on("hurt", (hurt) =>
        this.#cue(hurt.target, (it, now) => this.#harm(it, hurt, Boolean(hurt.ability), now)),
      ),
      game.on("heal", ({ target, amount }) =>
        this.#cue(target, (it, now) => effects.number(it, amount, HEALING, "+", now)),
      ),
      game.on("death", ({ target }) => this.#cue(target, (it, now) => effects.death(it, now))),
      game.on("pickup", ({ by, target }) =>
        this.#cue(target, (item, now) => effects.pickup(item, this.#actors.get(by) ?? item, now)),
      ),
      game.on("land", (area) =>
        this.#later((now) => {
          const ability = catalog.ability(area.ability);
          const sprite = catalog.spriteOf(area.ability);
          if (ability) effects.land(area, ability, this.#sideOf(area), now, sprite);
        }),
      ),
      game.on("ground", ({ area }) => this.#stage.repaint(area)),
      game.on("bolt_end", (end) => this.#later((now) => effects.sparks(end, GOLD, 0.4, now))),
    ];
  }

  close() {
    for (const stop of this.#stops) stop();
  }

  /**
   * @param {Frame} frame
   * @param {{centre: Point, pointer: Point | null, inspection: Inspection | null,
   *   preview: Preview | null}} view
   * @param {number} now
   */
  draw(frame, { centre, pointer, inspection, preview }, now) {
    const [pen, catalog, actors] = [this.#pen, this.#catalog, this.#actors];
    this.#advance(frame, now);
    const hero = frame.hero && actors.get(frame.hero.id);
    const middle = shaken(centre, now - (hero?.hitAt ?? -Infinity));
    pen.begin(middle, catalog.welcome.view, now, this.#stage.pixels);

    const visible = [...actors.values()]
      .filter((actor) => sees(pen.camera, actor.entity, reachOf(actor)))
      .map((actor) => ({ actor, depth: depthOf(pen.camera, actor.entity) }))
      .sort((a, b) => a.depth - b.depth || a.actor.entity.id - b.actor.entity.id);

    this.#stage.draw(pen, frame.doors);
    this.#fog?.draw(pen, frame);
    this.#effects.draw(pen, "ground");
    this.#drawAreas(frame, drawGround);
    if (preview && hero && !hero.dead) this.#drawPreview(preview, hero.entity);
    for (const actor of actors.values()) {
      const ability = this.#abilityOf(actor, actor.entity.ability);
      if (ability) drawWarning(pen, actor, ability, this.#game.map);
    }
    if (inspection) drawCones(pen, inspection, actors, this.#game.map);
    if (inspection) drawRoutes(pen, inspection, actors);
    this.#stage.drawAmong(pen, this.#figures(visible, frame));
    this.#drawAreas(frame, drawAir);
    this.#effects.draw(pen, "air");
    const pointed = pointer && !inspection ? pen.toMap(pointer) : null;
    for (const { actor } of visible) if (actor !== hero) this.#drawTags(actor, pointed);
    if (hero) this.#drawTags(hero, null);
    if (inspection) drawMinds(pen, inspection, actors);
    this.#effects.draw(pen, "text");
    this.#drawBeacons();
  }

  /**
   * All that scenery may hide: shadows, then bodies, then bolts.
   * @param {{actor: Actor, depth: number}[]} visible
   * @param {Frame} frame
   * @returns {Figure[]}
   */
  #figures(visible, { bolts }) {
    const [pen, catalog] = [this.#pen, this.#catalog];
    /** @type {(actor: Actor, depth: number, draw: () => void) => Figure} */
    const standing = (actor, depth, draw) => ({
      at: actor.entity,
      reach: reachOf(actor),
      depth,
      draw: () => pen.upright(actor.entity, draw),
    });
    const footings = visible
      .filter(({ actor }) => !actor.dead)
      .map(({ actor }) => standing(actor, -Number.MAX_VALUE, () => drawFooting(pen, actor)));
    const bodies = visible.map(({ actor, depth }) =>
      standing(actor, depth, () => {
        drawBody(pen, actor, catalog.ability(actor.entity.ability));
        if (!actor.dead) drawMarks(pen, actor, catalog.ailments.of(actor.entity));
      }),
    );
    const shots = bolts.map((bolt) => {
      const side = this.#actors.get(bolt.by)?.side ?? "foe";
      const sprite = catalog.spriteOf(bolt.ability);
      const draw = () =>
        sprite
          ? drawSpriteBolt(pen, bolt, sprite)
          : drawBolt(pen, bolt, catalog.ability(bolt.ability), side);
      return { at: bolt, reach: 1, depth: Number.MAX_VALUE, draw };
    });
    return [...footings, ...bodies, ...shots];
  }

  /**
   * @param {Actor} actor
   * @param {Point | null} pointed
   */
  #drawTags(actor, pointed) {
    const [pen, { x, y }] = [this.#pen, actor.entity];
    const off = pointed && through(pen.camera.lens, { x: pointed.x - x, y: pointed.y - y });
    pen.upright(actor.entity, () => drawTags(pen, actor, off && { x: x + off.x, y: y + off.y }));
  }

  /**
   * @param {Frame} frame
   * @param {typeof drawGround} draw
   */
  #drawAreas({ areas, beams }, draw) {
    for (const area of [...areas, ...beams]) {
      const ability = this.#catalog.ability(area.ability);
      const sprite = this.#catalog.spriteOf(area.ability);
      if (ability) draw(this.#pen, area, ability, this.#sideOf(area), sprite);
    }
  }

  /**
   * A pool may outlast the sight of its owner. One whose owner was never seen is taken for a foe's.
   * @param {Area} area
   */
  #sideOf({ id, by }) {
    const side = this.#actors.get(by ?? 0)?.side ?? this.#areaSides.get(id) ?? "foe";
    this.#areaSides.set(id, side);
    return side;
  }

  /**
   * @param {Preview} preview
   * @param {Entity} hero
   */
  #drawPreview(preview, hero) {
    const [{ map, own }, { name, cost = 0, on_end }] = [this.#game, preview.ability];
    const isReady = !own.cooldowns[name] && cost <= own.mana;
    drawPreview(this.#pen, preview, { hero, map, isReady }, this.#catalog.ability(on_end));
  }

  /** Towards portals, fallen friends, and foes that are on the hunt. */
  #drawBeacons() {
    const pen = this.#pen;
    for (const { area } of this.#game.map.portals.slice(0, MAX_BEACONS))
      drawBeacon(pen, { x: area[0] + area[2] / 2, y: area[1] + area[3] / 2 }, PORTAL_COLOR, 1.4);
    let hunters = 0;
    for (const { entity, side, dead } of this.#actors.values()) {
      if (dead && side === "friend" && entity.kind === "hero")
        drawBeacon(pen, entity, HEALING, 1.4);
      const hunts = side === "foe" && !dead && entity.target !== null;
      if (hunts && !sees(pen.camera, entity, 0) && hunters++ < MAX_BEACONS)
        drawBeacon(pen, entity, SIDE_COLORS.foe, 0.9);
    }
  }

  /**
   * A script may have changed the own hero's numbers.
   * @param {Actor} actor
   * @param {string | undefined} name
   */
  #abilityOf({ side }, name) {
    const own = side === "self" && this.#game.own.abilities.find((each) => each.name === name);
    return own || this.#catalog.ability(name);
  }

  /**
   * @param {Actor} target
   * @param {{by: number | null, damage: number}} harm
   * @param {boolean} overTime
   * @param {number} now
   */
  #harm(target, { by, damage }, overTime, now) {
    const ours = by !== null && by === this.#catalog.welcome.hero;
    const color = target.side === "self" ? SIDE_COLORS.foe : ours ? GOLD : WHITE;
    if (overTime && color === WHITE) return;
    this.#effects.number(target, damage, overTime ? EMBER : color, "", now);
    if (overTime || damage === 0) return;
    if (now - target.hitAt > FLASH_GAP * target.entity.radius) target.hitAt = now;
    this.#effects.sparks(target.entity, color, 0.4 + target.entity.radius, now);
  }

  /**
   * Shows something on an entity in the next frame, when newcomers have their actors.
   * @param {number} id
   * @param {(actor: Actor, now: number) => void} show
   */
  #cue(id, show) {
    this.#later((now) => {
      const actor = this.#actors.get(id);
      if (actor) show(actor, now);
    });
  }

  /** @param {(now: number) => void} cue */
  #later(cue) {
    if (!document.hidden && this.#cues.length < MAX_CUES) this.#cues.push(cue);
  }

  /**
   * @param {Frame} frame
   * @param {number} now
   */
  #advance({ entities, areas, beams }, now) {
    for (const entity of entities.values()) this.#meet(entity, now);
    // Events come before the leavers go, since a death may name one of them.
    for (const cue of this.#cues.splice(0)) cue(now);
    for (const id of this.#actors.keys()) if (!entities.has(id)) this.#actors.delete(id);
    const live = new Set([...areas, ...beams].map(({ id }) => id));
    for (const id of this.#areaSides.keys()) if (!live.has(id)) this.#areaSides.delete(id);
  }

  /**
   * @param {Entity} entity
   * @param {number} now
   */
  #meet(entity, now) {
    const known = this.#actors.get(entity.id);
    const actor = known ?? new Actor(entity, this.#catalog.roleOf(entity), now);
    const changed = actor.entity.class !== entity.class;
    const arrives = known ? known.dead && entity.state !== "dead" : actor.side === "self";
    if (changed) actor.look = this.#catalog.roleOf(entity).look;
    actor.side = this.#catalog.sideOf(entity);
    actor.lens = this.#pen.camera.lens;
    actor.update(entity, now);
    if (arrives || changed) this.#effects.arrive(actor, now);
    if (!known) this.#actors.set(entity.id, actor);
  }
}

/**
 * How far from its place a body may draw, in tiles.
 * @param {Actor} actor
 */
const reachOf = ({ entity: { radius, z }, reach }) => Math.max(1 + radius * 4, reach) + z;

/**
 * How far down the screen a body's feet are. They are drawn below its centre, which is what must
 * count on diamonds, where it can stand that close behind a wall's corner.
 * @param {Camera} camera
 * @param {Entity} entity
 */
const depthOf = (camera, entity) =>
  toScreen(camera, entity).y + (camera.lens[1] ? 0 : 0.6 * entity.radius * camera.scale);

/**
 * @param {Point} centre
 * @param {number} sinceHit In milliseconds.
 */
function shaken(centre, sinceHit) {
  if (sinceHit >= SHAKE_MILLISECONDS || CALM.matches) return centre;
  const swing = 0.09 * (1 - sinceHit / SHAKE_MILLISECONDS);
  return {
    x: centre.x + swing * Math.sin(sinceHit / 11),
    y: centre.y + swing * Math.cos(sinceHit / 15),
  };
}
