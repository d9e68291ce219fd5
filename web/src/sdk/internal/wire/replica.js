/** @import { MapData, OwnDetails, RoomDetails } from "../../messages.js" */
/** @import { Patch } from "./patch.js" */
/** @import { Flight } from "./flight.js" */
/** @import { Outlook, OwnHero } from "./own.js" */
/** @import { Area, Bolt, Door, Entity, Events, Welcome } from "../../types.js" */
import { Reader } from "./bytes.js";
import { Cell } from "./cell.js";
import { describeEntity, readArea, readEvent } from "./describe.js";
import { badFrame, PincerError } from "../errors.js";
import { extentOf } from "../ground/tiling.js";
import { MAX_ABILITIES, MAX_IN_VIEW } from "../limits.js";
import { readFlight } from "./flight.js";
import { moveReader } from "./moves.js";
import { OwnTrack, readMana, readOutlook, readRush } from "./own.js";
import { readPatch } from "./patch.js";
import { BOLT, DETAILS, DOOR, ENTITIES, MOVES_AND_RECORDS, NAME, NOTHING, WHOLE } from "./tags.js";
import { AREA, AREA_GONE, FAR_DOOR, GROUND, STATUSES } from "./tags.js";
import { CHECKSUM, MANA, OUTLOOK, OWN_DETAILS, OWN_HERO, READY, ROOM, RUSH } from "./tags.js";
import { TILES_PER_CELL } from "./units.js";

/**
 * @param {number} column
 * @param {number} row
 */
const cellKey = (column, row) => row * 0x10000 + column;

/**
 * @typedef {{left: number, top: number, columns: number, rows: number}} View
 * @typedef {{tick: number, ack: number, view: View}} Header
 */

/**
 * @typedef {"attack" | "hit" | "hurt" | "heal" | "death" | "bolt_end" | "pickup"} EventType
 * @typedef {{[Type in EventType]: Events[Type] & {type: Type}}[EventType]} GameEvent
 */

/**
 * The whole view at the end of one tick.
 * @typedef {object} Snapshot
 * @property {number} tick
 * @property {number} ack
 * @property {Entity[]} entities
 * @property {GameEvent[]} events
 * @property {Bolt[]} bolts
 * @property {Area[]} areas
 * @property {Door[]} doors
 * @property {Patch[]} patches Those that this snapshot brought.
 * @property {OwnHero | null} own
 * @property {RoomDetails} room
 * @property {OwnDetails} ownDetails
 */

/** The client's copy of its view, kept up by binary snapshots. */
export class Replica {
  #welcome;
  #map;
  /** @type {Header | null} */
  #header = null;
  /** @type {OwnTrack | null} */
  #own = null;
  /** @type {number[]} */
  #readyAt = Array(MAX_ABILITIES).fill(0);
  #mana = { amount: 0, since: 0, max: 0, regen: 0 };
  /** @type {Outlook} */
  #outlook = { stunEnds: 0, channelEnds: 0, paces: [] };
  #room = {};
  #ownDetails = {};
  /** @type {Map<number, Cell>} */
  #cells = new Map();
  /** @type {Map<number, Flight>} */
  #flights = new Map();

  /**
   * @param {Welcome} welcome
   * @param {MapData} [map] The one that the view is on.
   */
  constructor(welcome, map = welcome.map) {
    this.#welcome = welcome;
    this.#map = map;
  }

  /**
   * Applies a snapshot frame, and returns the whole view, which later frames leave untouched.
   * @param {Uint8Array} frame
   * @returns {Snapshot}
   * @throws {PincerError} `bad_frame` or `desync`, after which the replica is of no use.
   */
  apply(frame) {
    const reader = new Reader(frame.subarray(1));
    const lastAck = this.#header?.ack ?? 0;
    const { tick, ack, view } = (this.#header = this.#readHeader(reader));
    const { events, launches, wholeCells, patches } = this.#readCells(reader, tick, view);

    this.#own?.walk((ack - lastAck) | 0);
    let rush = null;
    for (const [tag, record] of reader.records()) {
      if (tag === OWN_HERO) this.#own = record.remaining ? new OwnTrack(record) : null;
      else if (tag === RUSH) rush = readRush(record);
      else if (tag === READY) this.#readyAt = record.fieldList([...this.#readyAt]);
      else if (tag === MANA) this.#mana = readMana(record);
      else if (tag === OUTLOOK) this.#outlook = readOutlook(record);
      else if (tag === ROOM) this.#room = record.object();
      else if (tag === OWN_DETAILS) this.#ownDetails = record.object();
      else if (tag === CHECKSUM && record.word() !== this.checksum()) {
        throw new PincerError("desync", `The view at tick ${tick} differs from the server's.`);
      }
    }

    const cells = [...this.#cells.values()];
    const entities = cells.flatMap((cell) => [...cell.entities.values()]);
    const areas = cells.flatMap((cell) => [...cell.areas.values()]);
    const drive = { rush, readyAt: this.#readyAt, mana: this.#mana, ...this.#outlook };
    if (entities.length + areas.length + this.#flights.size > MAX_IN_VIEW) throw badFrame();
    return {
      tick,
      ack,
      entities: entities.map((entity) => describeEntity(entity, this.#welcome, tick)),
      events,
      bolts: this.#flyBolts(tick, launches, wholeCells, events),
      areas: areas.map((at) => at(tick)),
      doors: cells.flatMap((cell) => [...cell.doors.values()]),
      patches,
      own: this.#own && { ...this.#own.describe(), ...drive },
      room: this.#room,
      ownDetails: this.#ownDetails,
    };
  }

  checksum() {
    let sum = 0;
    for (const cell of this.#cells.values()) sum = (sum + cell.checksum()) >>> 0;
    return sum;
  }

  /** @param {Reader} reader */
  #readHeader(reader) {
    const [lead, last] = [reader.varint(), this.#header];
    if (lead > 0) {
      if (!last) throw badFrame();
      return { tick: (last.tick + 1) >>> 0, ack: (last.ack + lead - 1) >>> 0, view: last.view };
    }
    const [tick, ack] = [reader.varint(), reader.varint()];
    const [left, top] = [reader.varint(), reader.varint()];
    const [columns, rows] = [reader.varint(), reader.varint()];
    const [width, height] = extentOf(this.#map);
    if (
      left + columns > Math.ceil(width / TILES_PER_CELL) ||
      top + rows > Math.ceil(height / TILES_PER_CELL)
    ) {
      throw badFrame();
    }
    return { tick, ack, view: { left, top, columns, rows } };
  }

  /**
   * @param {Reader} reader
   * @param {number} tick
   * @param {View} view
   */
  #readCells(reader, tick, { left, top, columns, rows }) {
    const forms = reader.take(Math.ceil((columns * rows) / 4));

    /** @type {GameEvent[]} */
    const events = [];
    /** @type {Map<number, Flight>} */
    const launches = new Map();
    /** @type {Set<Cell>} */
    const wholeCells = new Set();
    /** @type {Patch[]} */
    const patches = [];
    const before = this.#cells;
    this.#cells = new Map();

    for (let index = 0, packed = 0; index < columns * rows; index++) {
      const [column, row] = [left + (index % columns), top + Math.floor(index / columns)];
      packed = index % 4 === 0 ? forms.byte() : packed >> 2;
      const form = packed & 3;
      const whole = form === WHOLE;
      const cell = whole ? new Cell(column, row) : before.get(cellKey(column, row));
      if (!cell) throw badFrame();
      this.#cells.set(cellKey(column, row), cell);
      if (whole) wholeCells.add(cell);
      else cell.moveEntities(moveReader(reader, form !== NOTHING));
      if (form < MOVES_AND_RECORDS) continue;

      for (const [tag, record] of reader.take(reader.varint()).records()) {
        if (tag === ENTITIES) cell.readEntities(record);
        else if (tag === NAME) cell.readName(record);
        else if (tag === DETAILS) cell.readDetails(record);
        else if (tag === DOOR) cell.readDoor(record);
        else if (tag === FAR_DOOR) cell.readFarDoor(record);
        else if (tag === GROUND) patches.push(readPatch(record, this.#map));
        else if (tag === STATUSES) cell.readStatuses(record, tick);
        else if (tag === AREA) readArea(record, cell, tick, this.#welcome);
        else if (tag === AREA_GONE) cell.areas.delete(record.varint());
        else if (tag === BOLT) {
          const flight = readFlight(record, tick, this.#welcome);
          launches.set(flight.id, flight);
        } else {
          const event = readEvent(tag, record, cell, this.#welcome);
          if (event) events.push(event);
        }
      }
    }
    return { events, launches, wholeCells, patches };
  }

  /**
   * @param {number} tick
   * @param {Map<number, Flight>} launches The bolts that this snapshot tells of.
   * @param {Set<Cell>} wholeCells
   * @param {GameEvent[]} events
   */
  #flyBolts(tick, launches, wholeCells, events) {
    for (const [id, flight] of launches) this.#flights.set(id, flight);
    for (const event of events) if (event.type === "bolt_end") this.#flights.delete(event.bolt);

    /** @type {Bolt[]} */
    const bolts = [];
    for (const [id, flight] of this.#flights) {
      const bolt = flight.at(tick);
      const cell = this.#cellOf(bolt);
      // A bolt's end is not heard of outside the view, or in a tick that was skipped. One that
      // enters a cell is sent again, unless it was stopped in the cell that it left.
      const hasStayed = cell && cell === this.#cellOf(flight.at(tick - 1)) && !wholeCells.has(cell);
      const vouchedFor = cell && (launches.has(id) || hasStayed);
      if (vouchedFor && tick < flight.lands) bolts.push(bolt);
      else this.#flights.delete(id);
    }
    return bolts;
  }

  /** @param {Bolt} bolt */
  #cellOf({ x, y }) {
    return this.#cells.get(cellKey(Math.floor(x / TILES_PER_CELL), Math.floor(y / TILES_PER_CELL)));
  }
}
