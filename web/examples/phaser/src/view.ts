import { projection } from "pincer-sdk";

/** Pixels to a tile, as in the map. */
export const TILE = 48;

/** Converts between the server's tiles and Phaser's pixels. */
export const view = projection({ tileSize: TILE });
