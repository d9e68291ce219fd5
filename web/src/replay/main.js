// The page of `pincer replay`: the built-in client as a spectator, with a bar to pause and seek.

import { button, find, make, setText } from "../game/dom.js";
import { PlayScreen } from "../game/play.js";
import { join } from "../sdk/index.js";
import { Projector } from "./projector.js";
import { Recording } from "./recording.js";

try {
  const recording = await Recording.open();
  document.title = `Room ${recording.room}, ${recording.opened.toLocaleString()}`;
  const projector = new Projector(recording);
  await Promise.race([projector.run(), watch(recording, projector)]);
} catch (error) {
  const trouble = find("#trouble", HTMLElement);
  setText(trouble, error instanceof Error ? error.message : String(error));
  trouble.hidden = false;
}

/**
 * @param {Recording} recording
 * @param {Projector} projector
 */
async function watch(recording, projector) {
  const WebSocket = /** @type {any} */ (projector.WebSocket);
  const screen = new PlayScreen(await join("/", { spectate: true, WebSocket, storage: null }));
  screen.hud.footer.append(transport(recording, projector));
  await screen.closed;
}

/**
 * @param {Recording} recording
 * @param {Projector} projector
 */
function transport(recording, projector) {
  const { first, last } = recording;
  const damage = make("span", { id: "damage", role: "status" });
  const toggle = button({ id: "pause" }, () => projector.pause(!projector.isPaused));
  const position = make("span", { id: "position" });
  const slider = make("input", {
    type: "range",
    ariaLabel: "Position",
    min: `${first}`,
    max: `${last}`,
  });
  slider.oninput = () => projector.seek(slider.valueAsNumber);
  addEventListener("keydown", ({ code, repeat, target }) => {
    // On a button, Space is a click.
    if (code === "Space" && !repeat && !(target instanceof HTMLButtonElement))
      projector.pause(!projector.isPaused);
  });

  projector.onChange = () => {
    const { tick, tickRate, isPaused } = projector;
    const time = (/** @type {number} */ ticks) => clock((ticks - first) / tickRate);
    setText(toggle, isPaused ? "Play" : "Pause");
    setText(position, `${time(tick)} / ${time(last)} · tick ${tick}`);
    const { skipped, hasLostParts } = recording;
    if (skipped) {
      const [from, to] = [time(skipped.first), time(skipped.last + 1)];
      setText(damage, `${from} to ${to} is damaged, and was skipped.`);
    } else if (hasLostParts) setText(damage, "Some of this recording is damaged, and is skipped.");
    if (!slider.matches(":active")) slider.valueAsNumber = tick;
  };
  projector.onChange();
  return make("section", { id: "transport", className: "panel" }, damage, toggle, slider, position);
}

/** @param {number} seconds */
function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}
