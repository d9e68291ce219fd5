/** @import { Frame, GameMap, Welcome } from "../../sdk/index.js" */
/** @import { Pen } from "./pen.js" */
import { eyesOf, Vision } from "../vision.js";
import { blank } from "./bitmaps.js";

/** Pixels to a tile. The shade is stretched over the picture, which softens its edges. */
const DETAIL = 8;
const SHADE = "rgb(6 8 20 / 60%)";

/** Darkens the ground that the player's team does not see. */
export class Fog {
  #welcome;
  #vision;
  #brush = blank(1, 1);
  #shutDoors = "";

  /**
   * @param {Welcome} welcome
   * @param {GameMap} map
   */
  constructor(welcome, map) {
    this.#welcome = welcome;
    this.#vision = new Vision(map, welcome.view);
  }

  /** Call when the ground has changed. */
  repaint() {
    this.#vision.forget();
  }

  /**
   * @param {Pen} pen
   * @param {Frame} frame
   */
  draw({ ctx, camera }, frame) {
    if (!frame.hero) return;
    const shutDoors = frame.doors.flatMap((door) => (door.open ? [] : [door.column, door.row]));
    if (this.#shutDoors !== shutDoors.join()) this.repaint();
    this.#shutDoors = shutDoors.join();
    this.#vision.moveTo(frame.hero);

    // Whole tiles, so that the edges do not crawl as the camera moves.
    const [left, top] = [Math.floor(camera.left), Math.floor(camera.top)];
    const across = Math.ceil(camera.right - camera.left) + 1;
    const down = Math.ceil(camera.bottom - camera.top) + 1;
    const brush = this.#brush;
    // Setting its size also clears it.
    Object.assign(brush.canvas, { width: across * DETAIL, height: down * DETAIL });
    brush.setTransform(DETAIL, 0, 0, DETAIL, -left * DETAIL, -top * DETAIL);
    brush.fillStyle = SHADE;
    brush.fillRect(left, top, across, down);
    brush.globalCompositeOperation = "destination-out";
    brush.fillStyle = "#000";
    for (const eye of eyesOf(this.#welcome, frame)) {
      brush.beginPath();
      for (const { x, y } of this.#vision.outline(eye)) brush.lineTo(x, y);
      brush.fill();
    }
    ctx.drawImage(brush.canvas, left, top, across, down);
  }
}
