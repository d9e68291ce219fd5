// The live view: a spectator, through the same SDK that games use.

/** @import { Frame, Game } from "../sdk/index.js" */
/** @import { Api } from "./api.js" */
/** @import { Square } from "./diagram.js" */
import { join } from "../sdk/index.js";
import { Camera } from "./camera.js";
import { drawMinimap, drawRoom, repaintOverview, wholeMap } from "./diagram.js";
import { count } from "./format.js";
import { blank, explain, find, write } from "./page.js";

const IDLE = "Choose Watch on a room, or Follow on a player.";
/** Pixels that the pointer may stray in a click. */
const CLICK_SLACK = 4;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-2, 0], ArrowRight: [2, 0], ArrowUp: [0, -2], ArrowDown: [0, 2] };

export class LiveView {
  #api;
  #canvas = find("#view", HTMLCanvasElement);
  #minimap = find("#minimap", HTMLCanvasElement);
  #maps = find("#maps", HTMLSelectElement);
  /** @type {{game: Game, camera: Camera, frame: Frame | null} | null} */
  #seat = null;
  /** Counts requests, so that a slow join cannot displace a later one. */
  #attempt = 0;
  /** @type {string | null} */
  room = null;

  /** @param {Api} api */
  constructor(api) {
    this.#api = api;
    this.#maps.onchange = () => this.#seat?.camera.visit(this.#maps.value);
    find("#stop-watching").onclick = () => this.#stop(IDLE);
    this.#listen();
    this.#stop(IDLE);
  }

  /**
   * @param {string} room
   * @param {number | null} hero Whom to follow; with null, anyone who is there.
   */
  async watch(room, hero) {
    this.#stop("Joining…");
    const attempt = this.#attempt;
    this.room = room;
    try {
      const follow = hero ?? (await this.#api.read("players", { room })).players[0]?.hero ?? null;
      const token = async () => (await this.#api.read("pass")).pass;
      const url = new URL("../ws", import.meta.url);
      const game = await join(url, { spectate: true, room, token, storage: null });
      if (attempt === this.#attempt) this.#begin(game, follow);
      else game.leave();
    } catch (error) {
      if (attempt === this.#attempt) this.#stop(explain(error));
    }
  }

  /**
   * @param {Game} game
   * @param {number | null} follow
   */
  #begin(game, follow) {
    const camera = new Camera(game);
    const seat = (this.#seat = { game, camera, frame: /** @type {Frame | null} */ (null) });
    if (follow !== null) camera.follow(follow);
    game.on("map", (map) => {
      this.#maps.replaceChildren(...game.welcome.maps.map((name) => new Option(name, name)));
      this.#maps.value = map.name;
      camera.recentre();
    });
    game.on("ground", ({ area }) => repaintOverview(game.map, area));
    game.on("state", ({ state, error }) => {
      if (this.#seat !== seat) return;
      if (state === "closed") this.#stop(explain(error ?? IDLE));
      else this.#present(state === "playing" ? "" : "Reconnecting…");
    });
    this.#present("");

    const draw = (/** @type {number} */ now) => {
      const frame = this.#seat === seat && game.frame(now);
      if (!frame || this.#seat !== seat) return;
      camera.update((seat.frame = frame), now);
      drawRoom(this.#canvas, game.map, frame, camera.square, camera.followed);
      this.#minimap.hidden = camera.showsWholeMap;
      if (!this.#minimap.hidden) drawMinimap(this.#minimap, game.map, camera.square);
      const paused = game.room.paused ? " · paused" : "";
      const inView = count(frame.entities.size);
      write(find("#watching"), `${game.room.code} · ${inView} in view${paused}`);
      requestAnimationFrame(draw);
    };
    requestAnimationFrame(draw);
  }

  /** @param {string} note */
  #stop(note) {
    const game = this.#seat?.game;
    [this.#seat, this.room] = [null, null];
    this.#attempt++;
    game?.leave();
    blank(this.#canvas);
    this.#minimap.hidden = true;
    write(find("#watching"), "");
    this.#present(note);
  }

  /** @param {string} note */
  #present(note) {
    write(find("#view-note"), note);
    this.#maps.hidden = find("#stop-watching").hidden = this.#seat === null;
  }

  #listen() {
    const canvas = this.#canvas;
    let dragged = 0;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      dragged = 0;
    };
    canvas.onpointermove = ({ pointerId, movementX, movementY }) => {
      const camera = this.#seat?.camera;
      if (!camera || !canvas.hasPointerCapture(pointerId)) return;
      dragged += Math.hypot(movementX, movementY);
      const tiles = camera.square.side / canvas.clientWidth;
      if (dragged > CLICK_SLACK) camera.moveBy(-movementX * tiles, -movementY * tiles);
    };
    canvas.onclick = (event) => {
      if (!this.#seat?.frame || dragged > CLICK_SLACK) return;
      const { camera, frame } = this.#seat;
      const [x, y] = pointed(event, canvas, camera.square);
      const bodies = [...frame.entities.values()];
      const body = bodies.find((it) => Math.hypot(it.x - x, it.y - y) < it.radius + 0.3);
      if (body) camera.follow(body.id);
    };
    canvas.onkeydown = (event) => {
      const step = ARROWS[event.key];
      if (!step) return;
      event.preventDefault();
      this.#seat?.camera.moveBy(...step);
    };
    this.#minimap.onclick = (event) => {
      const seat = this.#seat;
      seat?.camera.moveTo(...pointed(event, this.#minimap, wholeMap(seat.game.map)));
    };
  }
}

/**
 * @param {MouseEvent} event
 * @param {HTMLCanvasElement} canvas
 * @param {Square} square What the canvas shows.
 * @returns {[number, number]} In tiles.
 */
function pointed({ offsetX, offsetY }, canvas, square) {
  const tiles = square.side / canvas.clientWidth;
  return [square.x + offsetX * tiles, square.y + offsetY * tiles];
}
