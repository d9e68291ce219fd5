/** @import { Emitter } from "../emitter.js" */
/** @import { Keyframe } from "./feed.js" */
/** @import { Fields } from "../../types.js" */

/** @type {(a: Fields | undefined, b: Fields | undefined) => boolean} */
const differ = (a, b) => a !== b && JSON.stringify(a ?? {}) !== JSON.stringify(b ?? {});

/**
 * Tells listeners what a keyframe brings. An entity enters before its events, and leaves after.
 * @param {Emitter} events
 * @param {Keyframe | null} before
 * @param {Keyframe} keyframe
 */
export function announce(events, before, { scene, snapshot, entities, changes }) {
  const isSameWelcome = before?.scene.welcome === scene.welcome;
  const known = before?.scene === scene ? before.entities : null;
  if (!known) {
    for (const entity of before?.entities.values() ?? []) events.emit("leave", entity);
    if (!isSameWelcome) events.emit("welcome", scene.welcome);
    events.emit("map", scene.map);
  }
  for (const area of changes) events.emit("ground", { area });

  for (const [id, entity] of entities) {
    const [was, { fields }] = [known?.get(id), entity];
    if (!was) events.emit("enter", entity);
    else if (differ(was.fields, fields)) events.emit("fields", { of: "entity", entity, fields });
  }
  const [{ room, ownDetails }, last] = [snapshot, before?.snapshot];
  if (differ(last?.room.fields, room.fields) || !last?.room.paused !== !room.paused) {
    events.emit("fields", { of: "room", fields: room.fields ?? {} });
  }
  if (differ(last?.ownDetails.fields, ownDetails.fields)) {
    events.emit("fields", { of: "own", fields: ownDetails.fields ?? {} });
  }

  for (const area of room.paused ? [] : snapshot.areas)
    if (area.age === area.delay) events.emit("land", area);
  for (const event of snapshot.events) events.emit(event.type, event);
  for (const [id, entity] of known ?? []) if (!entities.has(id)) events.emit("leave", entity);
}
