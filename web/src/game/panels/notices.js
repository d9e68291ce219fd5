/** @import { Game } from "../../sdk/index.js" */
import { make, setText } from "../dom.js";
import { recordOf, textOf } from "../fields.js";

const TOAST_MILLISECONDS = 6000;
const ANNOUNCEMENT_MILLISECONDS = 20_000;
const BANNER_MILLISECONDS = 4500;
const MAX_TOASTS = 4;
const MAX_FAULT = 4000;

/** Notices that stay until the game has been reloaded, with their headings. */
const FAULTS = new Map([
  ["reload_failed", "The reload failed, so the last good version is still running"],
  ["script_error", "The game's script failed"],
]);

/** Banners, toasts, faults in the game's files, and a lost connection. */
export class Notices {
  #banner = make("div", { id: "banner", role: "status" });
  toasts = make("div", { id: "notice", role: "status" });
  #fault = make("div", { id: "fault", className: "panel", role: "alert", hidden: true });
  #state = make("p", { id: "state", className: "panel", role: "status", hidden: true });
  /** Those that lie over everything else. */
  overlays = [this.#banner, this.#fault, this.#state];

  /** @param {Game} game */
  constructor(game) {
    game.on("message", ({ name, data }) => {
      const { text, detail } = recordOf(data);
      if (name === "toast") this.toast(textOf(text));
      if (name === "banner") this.#showBanner(textOf(text, 80), textOf(detail));
    });
    game.on("notice", ({ code, text }) => {
      const heading = FAULTS.get(code);
      if (heading) this.#showFault(heading, textOf(text, MAX_FAULT));
      else this.toast(text, code === "announcement" ? ANNOUNCEMENT_MILLISECONDS : undefined);
      if (code === "reloaded") this.#fault.hidden = true;
    });
  }

  /** @param {Game} game */
  update({ state, room }) {
    const lost = state === "reconnecting";
    setText(this.#state, lost ? "Connection lost. Reconnecting…" : "Paused");
    this.#state.hidden = !lost && !room.paused;
    this.#state.classList.toggle("lost", lost);
  }

  /** @param {string} text */
  toast(text, milliseconds = TOAST_MILLISECONDS) {
    if (!text) return;
    const toast = make("p", { className: "panel" }, text);
    for (const old of this.toasts.children) if (old.textContent === text) old.remove();
    this.toasts.append(toast);
    if (this.toasts.children.length > MAX_TOASTS) this.toasts.firstChild?.remove();
    setTimeout(() => toast.remove(), milliseconds);
  }

  /**
   * @param {string} text
   * @param {string} detail
   */
  #showBanner(text, detail) {
    if (!text && !detail) return;
    const banner = make("div", {}, make("h2", {}, text), make("p", {}, detail));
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
