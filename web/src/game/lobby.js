/** @import { PincerError } from "../sdk/index.js" */
import { find } from "./dom.js";

/** What to tell a player, by error code. Other errors speak for themselves. */
const ADVICE = new Map([
  ["unreachable", "The server cannot be reached. It may be down, or too busy."],
  ["shutting_down", "The server has stopped."],
  ["server_full", "The server is full. Try again in a moment."],
  ["room_full", "That room is full. Try again in a moment, or clear the code to join any room."],
  ["room_not_found", "No room has that code. Check it, or clear it to join any room."],
  ["desync", "This page lost step with the server."],
]);

/** The join form, which also says why the last game ended. */
export class Lobby {
  #screen = find("#lobby", HTMLElement);
  #form = find("#join", HTMLFormElement);
  #name = find("#name", HTMLInputElement);
  #room = find("#code", HTMLInputElement);
  #button = find("#enter", HTMLButtonElement);
  #problem = find("#problem", HTMLElement);

  /**
   * @param {string} name
   * @param {string} room
   * @param {(name: string, room: string | undefined) => void} join
   */
  constructor(name, room, join) {
    this.#name.value = name;
    this.#room.value = room;
    this.#name.focus();
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#problem.hidden = true;
      this.#button.disabled = true;
      this.#button.textContent = "Joining…";
      join(this.#name.value.trim(), this.#room.value.trim() || undefined);
    });
  }

  submit() {
    this.#form.requestSubmit();
  }

  hide() {
    this.#screen.hidden = true;
  }

  /**
   * @param {PincerError} error
   * @param {string} [room] The room that the player was in.
   */
  show(error, room) {
    if (error.code === "shutting_down") this.#room.value = "";
    if (error.code === "desync" && room) this.#room.value = room;
    this.#problem.textContent = ADVICE.get(error.code) ?? error.message;
    this.#problem.hidden = this.#screen.hidden = this.#button.disabled = false;
    this.#button.textContent = "Join again";
    // Focus stays off the form: a player still holding Space would press the button unread.
  }
}
