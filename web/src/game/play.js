/** @import { Game, Inspection } from "../sdk/index.js" */
import { Catalog } from "./catalog.js";
import { Controls } from "./controls.js";
import { find } from "./dom.js";
import { Hud } from "./hud.js";
import { Scene } from "./scene.js";

/**
 * Plays until the connection ends, and rejects with the reason.
 * @param {Game} connection
 * @param {string} name
 * @returns {Promise<void>}
 */
export function play(connection, name) {
  const welcome = { ...connection.welcome, map: connection.map };
  const canvas = find("#world", HTMLCanvasElement);
  const catalog = new Catalog(welcome);
  /** @type {any[]} */
  const events = [];
  const scene = new Scene(canvas, catalog);
  const hud = new Hud(catalog, name);
  const ended = new AbortController();
  const controls = new Controls({ window, canvas, onInspect, signal: ended.signal });
  /**
   * Null while the overlay is off.
   * @type {Inspection | null}
   */
  let inspection = null;

  function onInspect() {
    if (!welcome.inspect) {
      hud.notify("To see what the monsters have in mind, start the server with --allow-inspect.");
      return;
    }
    inspection = inspection ? null : { tick: 0, monsters: [] };
    connection.inspect(inspection !== null);
    hud.showLegend(inspection !== null);
  }

  function readInput() {
    const { move, slots } = controls.read();
    const use = slots.flatMap((slot) => catalog.heroAbilities[slot]?.name ?? []);
    return { move, use, aim: controls.pointer ? scene.aimAt(controls.pointer) : undefined };
  }

  function draw() {
    request = requestAnimationFrame(draw);
    const now = performance.now();
    connection.control(readInput());
    const frame = { ...connection.frame(now), events: events.splice(0) };
    const { abilities, cooldowns } = connection.own;
    scene.draw(frame, inspection, controls.pointer, now);
    hud.update(
      frame,
      abilities.map((it) => 1 - Math.min((cooldowns[it.name] ?? 0) / it.cooldown || 0, 1)),
    );
  }

  let request = requestAnimationFrame(draw);
  for (const type of /** @type {const} */ ([
    "attack",
    "hit",
    "hurt",
    "heal",
    "death",
    "bolt_end",
  ])) {
    connection.on(type, (event) => events.push(event));
  }
  connection.on("inspection", (latest) => (inspection &&= latest));

  return new Promise((resolve, reject) => {
    connection.on("state", ({ state, error }) => {
      if (state !== "closed") return;
      cancelAnimationFrame(request);
      ended.abort();
      hud.close();
      if (error) reject(error);
      else resolve();
    });
  });
}
