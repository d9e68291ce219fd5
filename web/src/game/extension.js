// A game's own style sheet and module. docs/art.md promises what a module is handed.

/** @import { Game } from "../sdk/index.js" */
/** @import { PlayScreen } from "./play.js" */
import { make } from "./dom.js";
import { iconOf } from "./icon.js";

/** @type {HTMLLinkElement | undefined} */
let link;

/**
 * Makes this the game's style sheet. The old one goes when it has loaded, so that nothing flashes.
 * @param {string | undefined} url
 */
export function useStyle(url) {
  const [old, href] = [link, url && onThisOrigin(url)];
  if (href === old?.href) return;
  link = href ? make("link", { rel: "stylesheet", href }) : undefined;
  if (!link) return old?.remove();
  link.onload = link.onerror = () => old?.remove();
  return document.head.append(link);
}

/**
 * Keeps a game's style sheet and module as its latest welcome names them.
 * @param {Game} game
 * @param {PlayScreen} screen
 */
export function extend(game, screen) {
  /** @type {string | undefined} */
  let running;
  let ended = new AbortController();
  const update = () => {
    const { style, module } = game.welcome.look ?? {};
    useStyle(game.asset(style));
    const url = game.asset(module);
    if (url === running) return;
    ended.abort();
    [running, ended] = [url, new AbortController()];
    screen.warnings.note("");
    if (url) void run(onThisOrigin(url), game, screen, ended.signal);
  };
  game.on("welcome", update);
  game.on("state", ({ state }) => state === "closed" && ended.abort());
  update();
}

/**
 * A module that fails is stopped, and the game goes on without it.
 * @param {string} url
 * @param {Game} game
 * @param {PlayScreen} screen
 * @param {AbortSignal} replaced
 */
async function run(url, game, screen, replaced) {
  const stopped = new AbortController();
  const { signal } = stopped;
  replaced.addEventListener("abort", () => stopped.abort());
  const untilStopped = (/** @type {() => void} */ undo) =>
    signal.aborted ? undo() : signal.addEventListener("abort", undo);
  const fail = (/** @type {unknown} */ error) => {
    console.error(error);
    if (!signal.aborted) screen.warnings.note(`The game's module has stopped. ${error}`);
    stopped.abort();
  };
  /** @type {<Given extends unknown[]>(call: (...given: Given) => unknown) => (...given: Given) => void} */
  const guarded =
    (call) =>
    (...given) => {
      try {
        call(...given);
      } catch (error) {
        fail(error);
      }
    };

  const client = {
    game,
    signal,
    /** @type {(...listening: Parameters<Game["on"]>) => void} */
    on: (type, listener) => untilStopped(game.on(type, guarded(listener))),
    /** @param {Parameters<PlayScreen["painters"]["add"]>[0]} paint */
    draw(paint) {
      const painter = guarded(paint);
      screen.painters.add(painter);
      untilStopped(() => screen.painters.delete(painter));
    },
    panel() {
      const panel = screen.hud.left.appendChild(make("section", { className: "panel own" }));
      untilStopped(() => panel.remove());
      return panel;
    },
    toast: (/** @type {unknown} */ text) => screen.hud.notices.toast(String(text)),
    icon: (/** @type {unknown} */ name) => iconOf(game, String(name)),
    play: screen.soundtrack.play.bind(screen.soundtrack),
  };
  try {
    const { default: start } = await import(url);
    if (!signal.aborted) await start?.(client);
  } catch (error) {
    fail(error);
  }
}

/**
 * The page takes code only from its own server, though a redirect may have led to another node.
 * @param {string} url
 */
const onThisOrigin = (url) =>
  new URL(url).origin === location.origin
    ? url
    : new URL(url.slice(url.lastIndexOf("/assets/")), location.href).href;
