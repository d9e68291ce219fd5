// The least that a game does: join, read the keys, and ask for frames. In place of drawing them, it
// keeps the last one in `window.last`, and hands each to `window.onFrame`.

import { join } from "/sdk/index.js";

const show = (state, error) => {
  document.querySelector("#state").textContent = error ? `${state}: ${error.message}` : state;
};

const keys = new Set();
const axis = (less, more) => Number(keys.has(more)) - Number(keys.has(less));

try {
  const game = await join("/", Object.fromEntries(new URLSearchParams(location.search)));
  game.on("state", ({ state, error }) => show(state, error));

  window.onkeydown = window.onkeyup = ({ type, key }) => {
    if (type === "keydown") keys.add(key);
    else keys.delete(key);
    game.control({ move: [axis("a", "d"), axis("w", "s")], use: keys.has("f") ? "dash" : null });
  };
  const draw = (now) => {
    requestAnimationFrame(draw);
    const frame = game.frame(now);
    window.onFrame?.(frame, window.last);
    window.last = frame;
  };
  window.game = game;
  draw();
  show(game.state);
} catch (error) {
  show("failed", error);
}
