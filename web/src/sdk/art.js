// The layers of a map, for a client that draws them. It is an entry of its own, `pincer-sdk/art`,
// so that a game with other art does not carry it.

/** @import { ArtTile, MapArt } from "./types.js" */
import { mapArt } from "./internal/art.js";
import { PincerError, unreachable } from "./internal/errors.js";

const VERSION = 1;

/**
 * Fetches the layers of the map that a game is on now.
 * @param {import("./index.js").Game} game
 * @returns {Promise<MapArt | null>} Null if the map is not drawn from images of its own.
 * @throws {PincerError} If they cannot be fetched, or are in a later format.
 */
export async function loadArt(game) {
  const url = game.map.art && game.asset(game.map.art);
  if (!url) return null;
  const data = await fetch(url)
    .then((response) => (response.ok ? response.json() : Promise.reject(response.status)))
    .catch((cause) => Promise.reject(unreachable(cause)));
  if (data?.version !== VERSION) {
    throw new PincerError("bad_frame", "The map's art is in a format that this SDK cannot read.");
  }
  return mapArt(data, (asset) => new URL(asset, url).href);
}

/**
 * The index of the frame that a tile shows at a time.
 * @param {ArtTile} tile
 * @param {number} now In milliseconds.
 */
export function frameAt({ frames }, now) {
  if (frames.length < 2) return 0;
  let left = now % frames.reduce((total, { duration = 0 }) => total + duration, 0);
  const index = frames.findIndex(({ duration = 0 }) => (left -= duration) < 0);
  return Math.max(index, 0);
}
