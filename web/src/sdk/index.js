// Everything that a game may use. The other files of this folder are private.

export { ServerClock } from "./clock.js";
export { connect, Connection } from "./connection.js";
export { PincerError } from "./errors.js";
export { sendEachTick } from "./pacer.js";
export { TileMap } from "./tile-map.js";
export { Timeline } from "./timeline.js";
export * from "./types.js";

/** @typedef {import("./timeline.js").Frame} Frame */
