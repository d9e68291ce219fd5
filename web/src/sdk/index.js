// Everything that a game may use. What is under internal/ may change in any release.

export { createRoom, describeGame, describeRoom, listRooms } from "./internal/api.js";
export { keepGuest, listGuests } from "./internal/connection/keyring.js";
export { assetUrl } from "./internal/assets.js";
export { PincerError } from "./internal/errors.js";
export { join } from "./internal/game.js";
export { projection } from "./internal/projection.js";
export { signIn } from "./internal/sign-in.js";
export * from "./types.js";

/** @typedef {import("./internal/game.js").Game} Game */
/** @typedef {import("./internal/projection.js").Projection} Projection */
