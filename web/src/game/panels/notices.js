/** @import { Game } from "../../sdk/index.js" */
import { card, make, setText } from "../dom.js";
import { recordOf, textOf } from "../fields.js";
import { iconOf } from "../icon.js";

const TOAST_MILLISECONDS = 6000;
const BANNER_MILLISECONDS = 4500;
/** After this long, a server that is stopping is no longer said to be restarting. */
const RESTART_MILLISECONDS = 15_000;
const MAX_TOASTS = 4;
const MAX_FAULT = 4000;

/** Notices that stay until the game has been reloaded, with their headings. */
const FAULTS = new Map([
  ["reload_failed", "The reload failed, so the last good version is still running"],
  ["script_error", "The game's script failed"],
]);

/** A game's banners and toasts, the server's own news, faults in its files, and a lost connection. */
export class Notices {
  #banner = make("div", { id: "banner", role: "status" });
  #toasts = make("div", { id: "notice", role: "status" });
  #news = make("div", { role: "alert" });
  #announcement = card("announcement", this.#news);
  #fault = make("div", { id: "fault", className: "panel", role: "alert", hidden: true });
  #state = make("p", { id: "state", className: "panel", role: "status", hidden: true });
  words = [this.#announcement, this.#toasts, this.#banner];
  /** Those that lie over everything else. */
  overlays = [this.#fault, this.#state];
  /** When the connection was last lost, until the welcome that follows. */
  #lostAt = NaN;
  /** Why the room is paused, if the server has said. */
  #waiting = "";

  /** @param {Game} game */
  constructor(game) {
    game.on("message", ({ name, data }) => {
      const { text, detail, icon } = recordOf(data);
      const picture = () => (icon ? iconOf(game, textOf(icon)) : null);
      if (name === "toast") this.toast(textOf(text), "game", picture());
      if (name === "banner") this.#showBanner(textOf(text, 80), textOf(detail), picture());
    });
    game.on("notice", ({ code, text }) => {
      const heading = FAULTS.get(code);
      if (heading) this.#showFault(heading, textOf(text, MAX_FAULT));
      else if (code === "announcement") this.tell("Server announcement", text);
      else if (code === "waiting") this.#waiting = textOf(text);
      else this.toast(text, "server");
      if (code === "reloaded") this.#fault.hidden = true;
    });
    game.on("fields", ({ of }) => {
      if (of === "room" && !game.room.paused) this.#waiting = "";
    });
    game.on("state", ({ state, error }) => {
      if (state === "reconnecting" && error?.code !== "travelling")
        this.#lostAt = performance.now();
    });
    let before = game.welcome;
    game.on("welcome", (welcome) => {
      if (this.#lostAt && welcome.room !== before.room) {
        this.tell("Another room", `You could not go back to ${before.room}, so this is a new one.`);
      }
      [before, this.#lostAt] = [welcome, NaN];
    });
  }

  /** @param {Game} game */
  update({ state, error, room }) {
    const isLost = state === "reconnecting";
    setText(this.#state, isLost ? this.#describeLoss(error?.code) : this.#waiting || "Paused");
    this.#state.hidden = !isLost && !room.paused;
    this.#state.classList.toggle("lost", isLost);
    this.#state.classList.toggle("waiting", this.#waiting !== "");
  }

  /**
   * @param {string} text
   * @param {"game" | "server"} from
   * @param {HTMLElement | null} [icon]
   */
  toast(text, from = "game", icon) {
    if (!text) return;
    const toast = make("p", { className: `panel ${from}` }, icon ?? "", text);
    for (const old of this.#toasts.children) if (old.textContent === text) old.remove();
    this.#toasts.append(toast);
    if (this.#toasts.children.length > MAX_TOASTS) this.#toasts.firstChild?.remove();
    setTimeout(() => toast.remove(), TOAST_MILLISECONDS);
  }

  /**
   * Says what is no part of the game. It stays until it is closed, and no script can imitate it.
   * @param {string} heading
   * @param {string} text
   */
  tell(heading, text) {
    this.#announcement.hidden = false;
    this.#news.replaceChildren(make("b", {}, heading), make("p", { dir: "auto" }, text));
  }

  /** @param {string | undefined} code */
  #describeLoss(code) {
    if (code === "travelling") return "Going to another room…";
    if (code === "internal") return "The room has failed. Reconnecting…";
    if (code !== "shutting_down") return "Connection lost. Reconnecting…";
    return performance.now() - this.#lostAt < RESTART_MILLISECONDS
      ? "The server is restarting. Reconnecting…"
      : "The server has stopped. Waiting for it to come back…";
  }

  /**
   * @param {string} text
   * @param {string} detail
   * @param {HTMLElement | null} icon
   */
  #showBanner(text, detail, icon) {
    if (!text && !detail) return;
    const banner = make("div", {}, icon ?? "", make("h2", {}, text), make("p", {}, detail));
    banner.style.animationDuration = `${BANNER_MILLISECONDS}ms`;
    // By the clock, since in a hidden tab the animation would wait for the player to come back.
    setTimeout(() => banner.remove(), BANNER_MILLISECONDS);
    this.#banner.replaceChildren(banner);
  }

  /**
   * @param {string} heading
   * @param {string} text
   */
  #showFault(heading, text) {
    this.#fault.replaceChildren(make("b", {}, heading), make("pre", {}, text));
    this.#fault.hidden = false;
  }
}
