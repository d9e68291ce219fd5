/** @import { GameSummary, PincerError, RoomSummary } from "../sdk/index.js" */
import { describeGame, listRooms } from "../sdk/index.js";
import { portrait } from "./art/sprites.js";
import { find, make, whenChanged } from "./dom.js";
import { colorOf, labelOf, textOf } from "./fields.js";
import { chosenFigure, nthHeroColor } from "./looks.js";

/**
 * What the player has asked for.
 * @typedef {object} Plan
 * @property {string} [name]
 * @property {string} [class]
 * @property {string} [mode]
 * @property {string} [room]
 * @property {boolean} [spectate]
 * @property {boolean} [create] A private room is to be opened first.
 */

const LIST_MILLISECONDS = 5000;
const MAX_LISTED = 20;

/** What to tell a player, by error code. Other errors speak for themselves. */
const ADVICE = new Map([
  ["unreachable", "The server cannot be reached. It may be down, or too busy."],
  ["shutting_down", "The server has stopped."],
  ["server_full", "The server is full. Try again in a moment."],
  ["room_full", "That room is full. Try again in a moment, or clear the code to join any room."],
  ["room_not_found", "No room has that code. Check it, or clear it to join any room."],
  ["replaced", "This hero is now being played somewhere else. Another name makes another hero."],
  ["desync", "This page lost step with the server."],
]);

/** The join form, which also says why the last game ended. */
export class Lobby {
  #screen = find("#lobby", HTMLElement);
  #form = find("#join", HTMLFormElement);
  #fields = find("#fields", HTMLFieldSetElement);
  #name = find("#name", HTMLInputElement);
  #room = find("#code", HTMLInputElement);
  #problem = find("#problem", HTMLElement);
  #list = find("#rooms", HTMLElement);
  /** @type {GameSummary | null} */
  #game = null;
  #server;
  #asked;
  #start;
  #showRooms = whenChanged((/** @type {RoomSummary[]} */ rooms) => {
    this.#list.hidden = rooms.length === 0;
    find("#rooms ul", HTMLElement).replaceChildren(...rooms.map((room) => this.#roomItem(room)));
  });

  /**
   * @param {string} server
   * @param {Plan} asked What the page's address says.
   * @param {(plan: Plan) => void} start
   */
  constructor(server, asked, start) {
    this.#server = server;
    this.#asked = asked;
    this.#start = start;
    this.#name.value = asked.name ?? "";
    this.#room.value = asked.room ?? "";
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit(event.submitter?.id === "create" ? { create: true, room: undefined } : {});
    });
    setInterval(() => {
      if (!this.#screen.hidden && !document.hidden) void this.#refresh();
    }, LIST_MILLISECONDS);
  }

  /** @param {PincerError} [error] */
  show(error) {
    this.#problem.textContent = error ? (ADVICE.get(error.code) ?? error.message) : "";
    this.#problem.hidden = !error;
    this.#screen.hidden = this.#fields.disabled = false;
    // After an error the focus stays off the form: one still holding Space would press a button.
    if (!error && !this.#name.value) this.#name.focus();
    void this.#refresh();
  }

  showJoining() {
    this.#problem.hidden = this.#fields.disabled = true;
  }

  /** @param {Plan} plan What is being played, which the form will offer again. */
  hide(plan) {
    this.#room.value = plan.room ?? "";
    this.#screen.hidden = true;
  }

  /** @param {Plan} overrides */
  #submit(overrides) {
    const form = new FormData(this.#form);
    /** @param {string} key */
    const value = (key) => textOf(form.get(key)).trim() || undefined;
    const [name, room] = [value("name"), value("room")];
    // A room has its own mode.
    const mode = overrides.room || (room && !overrides.create) ? undefined : value("mode");
    this.#start({ name, room, mode, class: value("class"), ...overrides });
  }

  async #refresh() {
    try {
      if (!this.#game) this.#describe(await describeGame(this.#server));
      this.#showRooms((await listRooms(this.#server)).slice(0, MAX_LISTED));
    } catch {
      // The form works without either, and a join will say what is wrong.
      this.#showRooms([]);
    }
  }

  /** @param {GameSummary} game */
  #describe(game) {
    // A second answer, on a slow link, would undo the player's choices.
    if (this.#game) return;
    this.#game = game;
    const title = textOf(game.look?.title, 64) || labelOf({ name: game.name });
    find("#title", HTMLElement).textContent = document.title = title;
    find("#motto", HTMLElement).textContent = textOf(game.look?.description);
    this.#offer("class", game.classes, this.#asked.class);
    this.#offer("mode", game.modes.length > 1 ? game.modes : [], this.#asked.mode);
  }

  /**
   * @param {"class" | "mode"} key
   * @param {GameSummary["classes"]} choices
   * @param {string | undefined} asked
   */
  #offer(key, choices, asked) {
    const chosen = choices.find(({ name }) => name === asked) ?? choices[0];
    const cards = choices.map((choice, index) => {
      const { name, look } = choice;
      const color = colorOf(look?.color) ?? nthHeroColor(index);
      return make(
        "label",
        {},
        make("input", { type: "radio", name: key, value: name, checked: choice === chosen }),
        key === "class" ? portrait(chosenFigure(choice) ?? "knight", color) : "",
        make("b", {}, labelOf(choice)),
        make("span", {}, textOf(look?.description)),
      );
    });
    const group = find(`#${key}-choice`, HTMLElement);
    group.replaceChildren(...cards);
    group.hidden = cards.length === 0;
  }

  /** @param {RoomSummary} room */
  #roomItem({ code, mode, heroes, max_heroes, spectators, max_spectators, locked }) {
    const described = this.#game?.modes.find(({ name }) => name === mode);
    const join = () => this.#form.reportValidity() && this.#submit({ room: code });
    const watch = () => this.#start({ room: code, spectate: true });
    const disabled = locked || heroes >= max_heroes;
    return make(
      "li",
      {},
      make("code", {}, code),
      make("bdi", {}, labelOf(described ?? { name: mode })),
      make("span", {}, locked ? "Locked" : `${heroes} / ${max_heroes}`),
      spectators < max_spectators
        ? make("button", { type: "button", onclick: watch }, "Watch")
        : make("span", {}),
      make("button", { type: "button", onclick: join, disabled }, "Join"),
    );
  }
}
