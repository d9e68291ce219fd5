// The rooms, the players and the bans.

/** @import { Api, Ban, Player, Room } from "./api.js" */
/** @import { LiveView } from "./live.js" */
import { count, moment } from "./format.js";
import * as actions from "./actions.js";
import { explain, find, write } from "./page.js";
import { Table } from "./table.js";

export class Lists {
  #api;
  #live;
  #rooms;
  #players;
  #bans;
  #search = find("#search", HTMLInputElement);
  /**
   * The room whose players are listed, if not all rooms'.
   * @type {string | null}
   */
  #room = null;

  /**
   * @param {Api} api
   * @param {LiveView} live
   */
  constructor(api, live) {
    this.#api = api;
    this.#live = live;
    this.#rooms = new Table("#rooms", {
      key: (/** @type {Room} */ room) => room.code,
      columns: [
        { title: "Code", text: (room) => room.code, style: "code" },
        { title: "Mode", text: (room) => room.mode },
        { title: "Heroes", text: (room) => `${count(room.heroes)} / ${count(room.max_heroes)}` },
        { title: "Spectators", text: (room) => count(room.spectators) },
        { title: "Access", text: access, style: "muted" },
        { title: "", text: (room) => (room.outdated ? "old version" : ""), style: "warning" },
      ],
      actions: {
        Players: (room) => this.#narrow(room.code),
        Watch: (room) => this.#watch(room.code, null),
      },
      empty: "No room is open. The first player to join opens one.",
    });
    this.#players = new Table("#players", {
      key: (/** @type {Player} */ player) => `${player.room} ${player.player}`,
      columns: [
        { title: "Name", text: (player) => player.name },
        { title: "Id", text: (player) => player.player, style: "code muted" },
        { title: "Room", text: (player) => player.room, style: "code" },
        { title: "Address", text: (it) => (it.away ? "away" : (it.address ?? "")), style: "muted" },
      ],
      actions: {
        Follow: (player) => this.#watch(player.room, player.hero),
        Kick: (player) => actions.kick(api, player),
        Ban: (player) => actions.ban(api, player),
      },
      empty: "Nobody.",
    });
    this.#bans = new Table("#bans", {
      key: (/** @type {Ban} */ ban) => ban.player,
      columns: [
        { title: "Name", text: (ban) => ban.name ?? "" },
        { title: "Id", text: (ban) => ban.player, style: "code muted" },
        { title: "Reason", text: (ban) => ban.reason },
        { title: "Ends", text: (ban) => (ban.ends_at === null ? "never" : moment(ban.ends_at)) },
      ],
      actions: { Unban: (ban) => actions.unban(api, ban) },
      empty: "Nobody is banned.",
    });
    this.#search.oninput = () => this.#findPlayers();
    find("#all-rooms").onclick = () => this.#narrow(null);
  }

  async refresh() {
    const { rooms, total } = await this.#api.read("rooms");
    this.#rooms.show(rooms, total);
    this.#rooms.mark(this.#live.room);
    await this.#readPlayers();
  }

  /** Apart from the rest, since the database may be slow or down while the server is well. */
  async refreshBans() {
    try {
      this.#bans.show((await this.#api.read("bans")).bans);
    } catch (error) {
      this.#bans.fail(explain(error));
    }
  }

  async #readPlayers() {
    const [room, search] = [this.#room, this.#search.value];
    try {
      const found = await this.#api.read("players", { search, ...(room ? { room } : {}) });
      const isStillWanted = room === this.#room && search === this.#search.value;
      if (isStillWanted) this.#players.show(found.players, found.total);
    } catch (error) {
      this.#players.fail(explain(error));
    }
  }

  #findPlayers() {
    this.#players.clear();
    void this.#readPlayers();
  }

  /** @param {string | null} room */
  #narrow(room) {
    this.#room = room;
    find("#all-rooms").hidden = room === null;
    write(find("#all-rooms"), `In ${room} ×`);
    this.#findPlayers();
  }

  /**
   * @param {string} room
   * @param {number | null} hero
   */
  #watch(room, hero) {
    void this.#live.watch(room, hero);
    this.#rooms.mark(room);
    find("#live").scrollIntoView({ block: "nearest" });
  }
}

/** @param {Room} room */
function access(room) {
  return (room.private ? "private" : "public") + (room.locked ? ", locked" : "");
}
