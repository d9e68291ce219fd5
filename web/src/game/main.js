// The page's life: ask for a name, join, play, and say why it ended.

/** @import { Game } from "../sdk/index.js" */
/** @import { Plan } from "./lobby.js" */
import { createRoom, join, PincerError } from "../sdk/index.js";
import { extend } from "./extension.js";
import { textOf } from "./fields.js";
import { Heroes } from "./heroes.js";
import { readLink } from "./links.js";
import { Lobby } from "./lobby.js";
import { PlayScreen } from "./play.js";

const SERVER = "/";
const KEYS = /** @type {const} */ (["name", "class", "mode", "room"]);

const heroes = new Heroes(SERVER);
const asked = history.state?.plan ?? planOf(new URLSearchParams(location.search));
const lobby = new Lobby(SERVER, heroes, asked, start);
if (heroes.all.length === 0) await heroes.restore();
if (asked.name || asked.spectate) void start(asked);
else lobby.show();
adoptFromAddress();
addEventListener("hashchange", adoptFromAddress);

/** @param {URLSearchParams} query */
function planOf(query) {
  /** @type {Plan} */
  const plan = { spectate: query.has("spectate") };
  for (const key of KEYS) plan[key] = query.get(key) || undefined;
  return plan;
}

function adoptFromAddress() {
  const { guest } = readLink(location.hash);
  if (!guest) return;
  history.replaceState(history.state, "", location.pathname + location.search);
  lobby.name.adopt(guest);
}

/** @param {Plan} plan */
async function start({ create, ...plan }) {
  lobby.showJoining();
  const known = heroes.all.find(({ name }) => name === plan.name);
  let game;
  try {
    if (create) plan.room = (await createRoom(SERVER, { mode: plan.mode, private: true })).code;
    game = await join(SERVER, plan);
    document.title = textOf(game.welcome.look?.title, 64) || document.title;
    const screen = new PlayScreen(game);
    extend(game, screen);
    keepPlace(game, plan);
    if (plan.name && !plan.spectate) heroes.played(plan.name);
    if (create) screen.hud.room.showInvite();
    const { token } = game.welcome;
    if (known && token && !plan.spectate && !known.tokens.includes(token)) {
      screen.hud.notices.tell(
        "A new hero",
        `This server does not know the ${known.name} of before.`,
      );
    }
    await screen.closed;
    history.replaceState(null, "", location.pathname);
    lobby.show();
  } catch (error) {
    // After a game has ended, a reload shows the form.
    if (game) history.replaceState(null, "");
    if (error instanceof PincerError) return lobby.show(error);
    game?.leave();
    lobby.show(new PincerError("page_failed", `The page failed. ${error}`));
    throw error;
  }
}

/**
 * The address bar is an invitation, since players share it. What a reload needs in order to go back
 * to the same hero is in the tab's history, which goes to nobody.
 * @param {Game} game
 * @param {Plan} first
 */
function keepPlace(game, first) {
  const keep = () => {
    const { room, private: isPrivate } = game.welcome;
    // Asked for by its code, a room cannot be swapped for one of strangers.
    const isPinned = isPrivate || first.spectate || first.room?.toUpperCase() === room;
    const plan = isPinned ? { ...first, room, mode: undefined } : first;
    const query = `?${first.spectate ? "spectate&" : ""}${new URLSearchParams({ room })}`;
    history.replaceState({ plan }, "", query);
    lobby.hide(plan);
  };
  keep();
  game.on("welcome", keep);
}
