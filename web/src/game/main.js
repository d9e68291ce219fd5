// The page's life: ask for a name, join, play, and say why it ended.

/** @import { Plan } from "./lobby.js" */
import { createRoom, join, PincerError } from "../sdk/index.js";
import { textOf } from "./fields.js";
import { Lobby } from "./lobby.js";
import { PlayScreen } from "./play.js";

const SERVER = "/";
const KEYS = /** @type {const} */ (["name", "class", "mode", "room"]);

const query = new URLSearchParams(location.search);
/** @type {Plan} */
const asked = { spectate: query.has("spectate") };
for (const key of KEYS) asked[key] = query.get(key) || undefined;

const lobby = new Lobby(SERVER, asked, start);
if (asked.name || asked.spectate) void start(asked);
else lobby.show();

/** @param {Plan} plan */
async function start({ create, ...plan }) {
  lobby.showJoining();
  let game;
  try {
    if (create) plan.room = (await createRoom(SERVER, { mode: plan.mode, private: true })).code;
    game = await join(SERVER, plan);
    lobby.hide(plan);
    setAddress(plan);
    document.title = textOf(game.welcome.look?.title, 64) || document.title;
    const screen = new PlayScreen(game);
    if (create) screen.hud.room.showInvite();
    await screen.closed;
    setAddress({});
    lobby.show();
  } catch (error) {
    if (error instanceof PincerError) return lobby.show(error);
    game?.leave();
    lobby.show(new PincerError("page_failed", `The page failed. ${error}`));
    throw error;
  }
}

/**
 * So that reloading the page goes back to the same game.
 * @param {Plan} plan
 */
function setAddress(plan) {
  const address = new URL(location.pathname, location.href);
  for (const key of KEYS) if (plan[key]) address.searchParams.set(key, plan[key]);
  if (plan.spectate) address.searchParams.set("spectate", "");
  history.replaceState(null, "", address);
}
