/** @import { Entity, Frame, Inspection } from "../sdk/index.js" */
/** @import { Catalog } from "./catalog.js" */
import { Actor } from "./actor.js";
import { drawBolt, drawWarning } from "./art/attacks.js";
import { drawBody, drawFooting } from "./art/bodies.js";
import { Doors } from "./art/doors.js";
import { Effects } from "./art/effects.js";
import { drawMinds, drawRoutes } from "./art/inspection.js";
import { Pen } from "./art/pen.js";
import { drawAilments, drawTags } from "./art/status.js";
import { Terrain } from "./art/terrain.js";
import { sees } from "./camera.js";

/** Draws the world, back to front. */
export class Scene {
  #catalog;
  #pen;
  #terrain;
  #doors = new Doors();
  #effects;
  /** @type {Map<number, Actor>} */
  #actors = new Map();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Catalog} catalog
   */
  constructor(canvas, catalog) {
    this.#catalog = catalog;
    this.#pen = new Pen(canvas);
    this.#terrain = new Terrain(catalog.welcome.map);
    this.#effects = new Effects(catalog);
  }

  /**
   * The direction from the hero to a point of the screen, in degrees.
   * @param {{x: number, y: number}} pointer
   */
  aimAt(pointer) {
    const hero = this.#actors.get(this.#catalog.welcome.hero)?.entity;
    if (!hero) return undefined;
    const { x, y } = this.#pen.toMap(pointer);
    return (Math.atan2(y - hero.y, x - hero.x) * 180) / Math.PI;
  }

  /**
   * @param {Frame} frame
   * @param {Inspection | null} inspection
   * @param {{x: number, y: number} | null} pointer
   * @param {number} now
   */
  draw(frame, inspection, pointer, now) {
    const [pen, catalog, actors] = [this.#pen, this.#catalog, this.#actors];
    this.#advance(frame, now);
    const hero = actors.get(catalog.welcome.hero);
    if (!hero) return;
    pen.begin(hero.entity, catalog.welcome.view, now);

    const visible = [...actors.values()]
      .filter(({ entity, kind }) => sees(pen.camera, entity, 1 + kind.radius * 4 + entity.z))
      .sort((a, b) => a.entity.y - b.entity.y || a.entity.id - b.entity.id);
    const living = visible.filter((actor) => !actor.dead);

    this.#terrain.draw(pen);
    this.#doors.draw(pen, frame.doors);
    this.#effects.draw(pen, "ground");
    for (const actor of actors.values()) {
      const ability = catalog.ability(actor.entity.ability);
      if (ability) drawWarning(pen, actor, ability);
    }
    for (const actor of living) drawFooting(pen, actor);
    if (inspection) drawRoutes(pen, inspection, actors);
    for (const actor of visible) drawBody(pen, actor, catalog.ability(actor.entity.ability));
    for (const actor of living) drawAilments(pen, actor);
    for (const bolt of frame.bolts) drawBolt(pen, bolt, actors.get(bolt.by)?.side ?? "foe");
    this.#effects.draw(pen, "air");
    const pointed = pointer && !inspection ? pen.toMap(pointer) : null;
    for (const actor of visible) if (actor !== hero) drawTags(pen, actor, pointed);
    drawTags(pen, hero, null);
    if (inspection) drawMinds(pen, inspection, actors);
    this.#effects.draw(pen, "text");
  }

  /**
   * @param {Frame} frame
   * @param {number} now
   */
  #advance({ entities, events }, now) {
    for (const entity of entities.values()) this.#meet(entity, now);
    // Events come before the leavers go, since a death may name one of them.
    for (const event of events) this.#effects.show(event, this.#actors, now);
    for (const id of this.#actors.keys()) if (!entities.has(id)) this.#actors.delete(id);
  }

  /**
   * @param {Entity} entity
   * @param {number} now
   */
  #meet(entity, now) {
    const known = this.#actors.get(entity.id);
    const actor = known ?? new Actor(entity, this.#catalog.roleOf(entity), now);
    const arrives = known ? known.dead && entity.state !== "dead" : actor.side === "self";
    actor.update(entity, now);
    if (arrives) this.#effects.arrive(actor, now);
    if (!known) this.#actors.set(entity.id, actor);
  }
}
