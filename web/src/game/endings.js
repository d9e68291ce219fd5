// Why a join failed or a game ended, in words for the player.

/** @import { PincerError } from "../sdk/index.js" */
import { textOf } from "./fields.js";

const MAX_REASON = 500;

/** By error code. Other errors speak for themselves. */
const ADVICE = new Map([
  ["unreachable", "The server cannot be reached. It may be down, or too busy."],
  ["shutting_down", "The server has stopped."],
  ["server_full", "The server is full. Try again in a moment."],
  ["room_full", "That room is full. Try again in a moment, or clear the code to join any room."],
  ["room_not_found", "No room has that code. Check it, or clear it to join any room."],
  ["replaced", "This hero is now being played somewhere else. Another name makes another hero."],
  ["desync", "This page lost step with the server."],
]);

/** These go before the message, which is then an operator's or a script's own reason. */
const HEADLINES = new Map([
  ["kicked", "You were kicked from the room. You may join again."],
  ["refused", "The game turned you away."],
  ["room_closed", "The room has closed. Make a new one, or clear the code to join any room."],
]);

/** @param {number | undefined} endsAt In seconds since 1970. */
function banned(endsAt) {
  const end = new Date((endsAt ?? NaN) * 1000);
  if (Number.isNaN(end.getTime())) return "You are banned from this server. The ban has no end.";
  const when = end.toLocaleString(undefined, { dateStyle: "long", timeStyle: "short" });
  return `You are banned from this server until ${when}.`;
}

/**
 * @param {PincerError} error
 * @returns {{headline: string, reason: string}}
 */
export function explain({ code, message, ends_at }) {
  const said = textOf(message, MAX_REASON);
  const headline = code === "banned" ? banned(ends_at) : HEADLINES.get(code);
  if (headline) return { headline, reason: said && `Reason: ${said}` };
  const sentence = said.replace(/^./, (first) => first.toUpperCase()).replace(/\w$/, "$&.");
  return { headline: ADVICE.get(code) ?? sentence, reason: "" };
}
