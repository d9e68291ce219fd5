// The numbers by which `pincer.v1` says what comes next.

export const SUBPROTOCOL = "pincer.v1";

// A frame's first byte.
export const INPUT_FRAME = 0x01;
export const SNAPSHOT_FRAME = 0x02;
export const JSON_FRAME = 0x7b;

// The forms of a cell's block. With form 1 it has moves alone.
export const NOTHING = 0;
export const MOVES_AND_RECORDS = 2;
export const WHOLE = 3;

// The codes of a move. Those below `TURN_BACK` change the step by at most a dot each way.
export const TURN_BACK = 9;
export const TURN_ON = 10;
export const TURN = 11;
export const SET_FIELDS = 12;
export const SWERVE = 13;
export const LEAVE = 14;
export const RUN = 15;
export const SHORTEST_RUN = 3;

// The bits of an entity's fields that a move changes, and how many fields are known.
export const STEP_X = 0;
export const STEP_Y = 1;
export const FACING = 2;
export const FIELD_COUNT = 10;

// Cell records.
export const ENTITIES = 1;
export const NAME = 2;
export const DOOR = 3;
export const BOLT = 4;
export const DETAILS = 5;
export const GROUND = 6;
export const FAR_DOOR = 7;
export const AREA = 8;
export const AREA_GONE = 9;
export const STATUSES = 10;
export const FIRST_EVENT = 16;

// Private records.
export const OWN_HERO = 1;
export const CHECKSUM = 2;
export const RUSH = 3;
export const READY = 4;
export const ROOM = 5;
export const OWN_DETAILS = 6;
export const MANA = 7;
export const OUTLOOK = 8;
