/** @import { Connection, Inspection } from "../sdk/index.js" */
import { sendEachTick, Timeline } from "../sdk/index.js";
import { Catalog } from "./catalog.js";
import { Controls } from "./controls.js";
import { Cooldowns } from "./cooldowns.js";
import { find } from "./dom.js";
import { Hud } from "./hud.js";
import { Scene } from "./scene.js";

/**
 * Plays until the connection ends, and rejects with the reason.
 * @param {Connection} connection
 * @param {string} name
 * @returns {Promise<void>}
 */
export function play(connection, name) {
  const { welcome, clock } = connection;
  const canvas = find("#world", HTMLCanvasElement);
  const catalog = new Catalog(welcome);
  const timeline = new Timeline(welcome, clock);
  const cooldowns = new Cooldowns(catalog);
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
    if (document.hidden) return null;
    const { move, slots } = controls.read();
    const use = cooldowns.choose(slots, clock.tickAt(performance.now()));
    return { move, use, aim: controls.pointer ? scene.aimAt(controls.pointer) : undefined };
  }

  function draw() {
    request = requestAnimationFrame(draw);
    const now = performance.now();
    const frame = timeline.sample(now);
    if (!frame) return;
    scene.draw(frame, inspection, controls.pointer, now);
    hud.update(frame, cooldowns.readiness(clock.tickAt(now)));
  }

  let request = requestAnimationFrame(draw);
  sendEachTick(connection, readInput);
  connection.on("snapshot", (snapshot) => {
    timeline.push(snapshot);
    cooldowns.observe(snapshot);
  });
  connection.on("inspection", (latest) => (inspection &&= latest));

  return new Promise((resolve, reject) => {
    connection.on("close", (error) => {
      cancelAnimationFrame(request);
      ended.abort();
      hud.close();
      if (error) reject(error);
      else resolve();
    });
  });
}
