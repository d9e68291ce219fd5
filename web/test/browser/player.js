// A player on the JSON protocol, which sends text just as it is given.

import { WebSocket } from "ws";
import { until } from "./harness.js";

export const MARKUP = "<img src=x onerror=alert(1)>";
/** Names that no page may ever be shown. */
export const BAD_NAMES = ["a\nb", "a\u0000b", "a\u001b[2Jb", "a\u2028b", "a\u202eb"];
/** Markup among line breaks and control characters, and what is left of it on one line. */
export const NOISY = "<u>a</u>\r\n\u0000b\u001b\u2028\u202e&amp;";
export const NOISY_AS_A_LINE = "<u>a</u>   b  &amp;";

/** Joins. `hears` waits for a message of a type, and gives the latest. */
export function player(t, server, fields) {
  const socket = new WebSocket(`ws://${server.address}/ws`);
  t.after(() => socket.terminate());
  const heard = {};
  const send = (message) => socket.send(JSON.stringify(message));
  socket.on("open", () => send({ type: "join", ...fields }));
  socket.on("message", (data) => {
    const message = JSON.parse(data);
    heard[message.type] = message;
  });
  const leave = () => socket.close(1000);
  return { send, leave, hears: (type) => until(`a ${type} comes`, () => heard[type]) };
}
