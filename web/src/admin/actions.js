// What the operator can do, each behind a question.

/** @import { Api, Ban, Player } from "./api.js" */
import { ask } from "./dialog.js";
import { make } from "./page.js";

const MAX_TEXT = 500;
const BAN_LENGTHS = { "An hour": 3600, "A day": 86_400, "A week": 7 * 86_400, "For good": 0 };
const DRAIN_LENGTHS = { None: 0, "A minute": 60, "Ten minutes": 600, "An hour": 3600 };
const REASON = "Reason, which the player is shown";

/** @param {Record<string, string | number>} values By their labels. */
function choice(values) {
  const select = make("select");
  for (const [label, value] of Object.entries(values)) select.add(new Option(label, String(value)));
  return select;
}

/** @param {Api} api */
export function announce(api) {
  const text = make("input", { required: true, maxLength: MAX_TEXT });
  ask({
    title: "Announce",
    text: "Everyone who is playing sees it at once, on every node.",
    fields: { Message: text },
    confirm: "Send",
    act: () => api.post("announce", { text: text.value }),
    done: "Announced",
  });
}

/** @param {Api} api */
export function reload(api) {
  const reach = choice({ "New rooms": "new", "Running rooms that persist, too": "running" });
  let reached = "";
  ask({
    title: "Reload the game?",
    text: "The server reads the game's files again. If they have an error, nothing changes.",
    fields: { "Who gets the new version": reach },
    confirm: "Reload",
    act: async () => {
      const { rooms } = await api.reload(reach.value === "running");
      reached = reach.value === "running" ? ` and ${rooms} running` : "";
    },
    done: () => `Reloaded, for new rooms${reached}`,
  });
}

/** @param {Api} api */
export function drain(api) {
  const wait = choice(DRAIN_LENGTHS);
  ask({
    title: "Drain this server?",
    text:
      "It takes no more players, saves everyone and exits. Rooms that persist go on after the " +
      "restart, or on another node. The others end.",
    fields: { "Time for the others to finish": wait },
    confirm: "Drain",
    isHarsh: true,
    act: () => api.post("drain", { seconds: Number(wait.value) }),
    done: "Draining",
  });
}

/**
 * @param {Api} api
 * @param {Player} who
 */
export function kick(api, { player, name }) {
  const reason = make("input", { maxLength: MAX_TEXT });
  ask({
    title: `Kick ${name || player}?`,
    text: "Their character is saved, and they may join again.",
    fields: { [REASON]: reason },
    confirm: "Kick",
    isHarsh: true,
    act: () => api.post("kick", { player, reason: reason.value }),
    done: "Kicked",
  });
}

/**
 * @param {Api} api
 * @param {Player} [who] Without one, it asks for an id.
 */
export function ban(api, who) {
  const id = make("input", { required: true, value: who?.player ?? "", placeholder: "user:…" });
  const reason = make("input", { maxLength: MAX_TEXT });
  const length = choice(BAN_LENGTHS);
  ask({
    title: who ? `Ban ${who.name || who.player}?` : "Ban a player",
    text: "A ban is on the player's id. A guest can come back as a new guest, with nothing saved.",
    fields: { ...(who ? {} : { "Player's id": id }), [REASON]: reason, "How long": length },
    confirm: "Ban",
    isHarsh: true,
    overrides: { not_found: "Ban this id anyway", conflict: "Replace that ban" },
    act: (overruled) =>
      api.post("ban", {
        player: id.value.trim(),
        name: who?.name,
        reason: reason.value,
        seconds: Number(length.value) || undefined,
        // One who was listed is real, though they may have left since with nothing saved.
        allow_unknown: who !== undefined || overruled === "not_found",
        allow_shorter: overruled === "conflict",
      }),
    done: "Banned",
  });
}

/**
 * @param {Api} api
 * @param {Ban} which
 */
export function unban(api, { player, name }) {
  ask({
    title: "Lift this ban?",
    text: `${name ?? player} can then join again.`,
    confirm: "Unban",
    act: () => api.post("unban", { player }),
    done: "Unbanned",
  });
}
