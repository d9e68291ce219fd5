// Everything that a game may use. The other files of this folder are private.

export { createRoom, describeGame, listRooms } from "./api.js";
export { PincerError } from "./errors.js";
export { join } from "./game.js";
export { projection } from "./projection.js";
export * from "./types.js";

/** @typedef {import("./game.js").Game} Game */
/** @typedef {import("./projection.js").Projection} Projection */
