import { Room } from "@colyseus/core";
import { StateView, schema, t } from "@colyseus/schema";

import { checksum } from "./checksum.js";
import { AUDIT, INPUT, INPUT_SCALE, TICK_RATE } from "./rules.js";
import { World } from "./world.js";

/** @import { Client } from "@colyseus/core" */
/** @import { Meter } from "./meter.js" */
/** @import { Hero } from "./world.js" */

const Entity = schema({ x: t.uint16(), y: t.uint16() }, "Entity");
const State = schema({ heroes: t.map(Entity).view(), monsters: t.map(Entity).view() }, "State");

/** @typedef {InstanceType<typeof State>} WorldState */

const seconds = () => performance.now() / 1000;

/**
 * The reference world as a Colyseus room, which starts once it is full.
 * @param {{ heroes: number, monsters: number, field: number }} size
 * @param {Meter} meter
 */
export function referenceRoom(size, meter) {
  return class ReferenceRoom extends Room {
    /** @override */
    maxClients = size.heroes;
    /** @override */
    state = new State();
    #world = new World(size.field, Math.random);

    /** @override */
    onCreate() {
      meter.rooms++;
      this.onMessageBytes(INPUT, (client, /** @type {Uint8Array} */ bytes) => {
        const { heading } = heroOf(client);
        heading.x = signed(bytes[0]) / INPUT_SCALE;
        heading.y = signed(bytes[1]) / INPUT_SCALE;
      });
      this.onMessage(AUDIT, (client) => {
        client.send(AUDIT, checksum(this.#world.visibleTo(heroOf(client))));
      });
    }

    /**
     * @override
     * @param {Client} client
     */
    onJoin(client) {
      const entity = new Entity();
      this.state.heroes.set(String(this.#world.heroes.length), entity);
      client.view = new StateView();
      client.userData = this.#world.addHero(entity, client.view);
      timeWrites(client, meter);
      meter.heroes++;
      if (this.#world.heroes.length === size.heroes) this.#start();
    }

    /** @override */
    onLeave() {
      meter.heroes--;
    }

    #start() {
      meter.monsters += size.monsters;
      for (let index = 0; index < size.monsters; index++) {
        const entity = new Entity();
        this.state.monsters.set(String(index), entity);
        this.#world.addMonster(entity);
      }
      this.setFixedTimestep(() => this.#tick(), TICK_RATE);
      // Each tick sends its own patch. On a timer of their own, patches would merge or miss ticks.
      this.patchRate = null;
    }

    #tick() {
      const began = seconds();
      this.#world.step();
      const simulated = seconds();
      const { writeSeconds } = meter;
      if (this.broadcastPatch()) meter.snapshots += this.clients.length;
      const writing = meter.writeSeconds - writeSeconds;
      meter.countTick(simulated - began, seconds() - simulated - writing);
    }
  };
}

/**
 * Pincer's tick time leaves out its socket writes, so the peer's must too.
 * @param {Client} client
 * @param {Meter} meter
 */
function timeWrites(client, meter) {
  const write = client.raw.bind(client);
  client.raw = (data, options, done) => {
    const began = seconds();
    write(data, options, done);
    meter.writeSeconds += seconds() - began;
  };
}

/** @param {Client} client */
function heroOf(client) {
  return /** @type {Hero} */ (client.userData);
}

function signed(byte = 0) {
  return (byte << 24) >> 24;
}
