import { type MapArt, projection } from "pincer-sdk";

/** Pixels to a tile. */
export let TILE = 48;

/** Converts between the server's tiles and Phaser's pixels. */
export let view = projection({ tileSize: TILE });

/** Takes the pixels of the map's editor for Phaser's. */
export function fitView({ pixels }: MapArt) {
  view = projection({ pixels });
  TILE = Math.hypot(pixels[0], pixels[2]);
}
