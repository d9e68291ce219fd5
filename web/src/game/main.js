// The page's life: ask for a name, join, play, and say why it ended.

import { join as connect, PincerError } from "../sdk/index.js";
import { Lobby } from "./lobby.js";
import { play } from "./play.js";

const socketUrl = new URL("ws", location.href);
socketUrl.protocol = location.protocol === "https:" ? "wss:" : "ws:";

const query = new URLSearchParams(location.search);
const lobby = new Lobby(query.get("name") ?? "", query.get("room") ?? "", join);
if (query.get("name")) lobby.submit();

/**
 * @param {string} name
 * @param {string | undefined} room
 */
async function join(name, room) {
  let connection;
  try {
    connection = await connect(socketUrl, { name, room });
    lobby.hide();
    await play(connection, name);
  } catch (error) {
    if (error instanceof PincerError) return lobby.show(error, connection?.welcome.room);
    connection?.leave();
    lobby.show(new PincerError("page_failed", `The page failed. ${error}`));
    throw error;
  }
}
