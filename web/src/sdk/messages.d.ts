// Generated: UPDATE_VECTORS=1 cargo test -p pincer-protocol
// Distances are tiles, times are seconds and angles are degrees. A later release may add members,
// and values to any union.

/** A game file's `look`. The keys are the game's own. */
export type Appearance = Record<string, string | number | boolean | undefined>;

/** What a game's script has set. Only the game knows the types. */
export type Fields = Record<string, any>;

/** A frame from a client, in the JSON form. */
export type ClientFrame = ClientMessage | ({ "type": "input" } & Input);

/** What a client may send. */
export type ClientMessage =
  | { "type": "join" } & Join
  | { "type": "inspect",
      /** Whether they are wanted. */
      on: boolean
    }
  | { "type": "message",
      /** What it is about. */
      name: string,
      /** Anything. */
      data: JsonValue
    }
  | { "type": "request",
      /** The client's number for it. */
      id: number,
      /** What it is about. */
      name: string,
      /** Anything. */
      data: JsonValue
    }
  | { "type": "chat",
      /** The line. If it is empty, nothing is said. */
      text: string,
      /** Who is to hear it. */
      to: ChatReach
    }
  | { "type": "interact",
      /** That entity. */
      target: EntityId
    }
  | { "type": "look" } & Look
  | { "type": "party" } & PartyRequest;

/** The first message of a session. */
export type Join = {
  /** The player's name. It may be empty only with `resume` or `spectate`. */
  name?: string,
  /** The code of the room to join; without it, any public room. */
  room?: string,
  /** The kind of room. */
  mode?: string,
  /** The hero's class. */
  class?: string,
  /** Which of the player's saved characters, counted from 0. */
  slot?: number,
  /** Whether to watch, with no hero. */
  spectate?: boolean,
  /** Whether to be sent `incoming` before each long message. */
  incoming?: boolean,
  /** Who the player is. */
  token?: string,
  /** The hero to take back. */
  resume?: string,
  /** Anything, for the game. */
  data?: JsonValue
};

/** One tick of controls, in the JSON form. */
export type Input = {
  /** Rises from 1 on each connection. */
  seq: number,
  /** Where to walk. A length of 1 is full speed. */
  move?: [number, number],
  /** Where to face. */
  aim?: number,
  /** An ability's name. */
  use?: string,
  /** A point to aim at. */
  at?: [number, number],
  /** An entity to aim at. */
  target?: EntityId,
  /** A bit mask for the game's script. */
  buttons?: number,
  /** The tick that was on the player's screen. */
  seen?: number
};

/** Where a spectator wants its view. */
export type Look = {
  /** The name of a map; without it, the one that the view is on. */
  map?: string,
  /** The view's centre. */
  at?: [number, number],
  /** An entity to keep in the centre, which outranks the other two. */
  follow?: EntityId
};

/** Who hears a line of chat. */
export type ChatReach = "near" | "room";

/** Asks for a change to the player's party, and is answered by a reply. */
export type PartyRequest = {
  /** The client's number for it, counted along with those of its other requests. */
  id: number,
  /** What to do. */
  action: PartyAction,
  /** Whom to do it to, or the mode to queue for. */
  target?: PartyTarget
};

/** What a player can do about its party. */
export type PartyAction = "invite" | "accept" | "decline" | "leave" | "kick" | "promote" | "queue" | "unqueue";

/** A hero in the same room, or else a player's handle or name, or a mode. */
export type PartyTarget = EntityId | string;

/** A message that is JSON in both forms of the protocol. */
export type ServerMessage =
  | { "type": "welcome" } & Welcome
  | { "type": "map",
      /** That map. */
      map: MapData
    }
  | { "type": "message",
      /** What it is about. */
      name: string,
      /** Anything. */
      data: JsonValue
    }
  | { "type": "reply" } & Reply
  | { "type": "chat" } & Chat
  | { "type": "notice" } & Notice
  | { "type": "redirect",
      /** Where to send the same join. */
      url: string
    }
  | { "type": "party" } & Party
  | { "type": "travel",
      /** The room's code. */
      room: string
    }
  | { "type": "incoming",
      /** Its length. */
      bytes: number
    }
  | { "type": "inspection" } & Inspection
  | { "type": "error" } & Refusal;

/** All that a client needs to know before its first snapshot. It may come again at any time, and the client then starts afresh. */
export type Welcome = {
  /** The client's hero, unless it is a spectator. */
  hero: EntityId | null,
  /** The room's code. */
  room: string,
  /** Whether only those who have the code can join it. */
  private?: boolean,
  /** The room's tick now. */
  tick: number,
  /** The player's id, which lasts as long as its token. */
  player?: string,
  /** Says who the player is next time. */
  token?: string,
  /** Takes the same hero back after a lost connection. */
  resume?: string,
  /** How long the hero is held after a lost connection. */
  grace: number,
  /** The map that the hero or the view is on. */
  map: MapData,
  /** The game's name. */
  game: string,
  /** The room's mode. */
  mode: string,
  /** The names of that mode's maps. */
  maps: Array<string>,
  /** Ticks a second. */
  tick_rate: number,
  /** The client is sent at least everything this far from its hero each way. */
  view: number,
  /** How far back an input's `seen` is believed. */
  rewind: number,
  /** How far `interact` works, from the hero's edge to the target's. */
  reach: number,
  /** Every kind of entity. The first is the plain hero. */
  kinds: Array<Kind>,
  /** Every ability. */
  abilities: Array<Ability>,
  /** Every named effect. */
  effects?: Array<Effect>,
  /** Every team. */
  teams: Array<Team>,
  /** Every terrain. The first is surface 2, after floor and wall. */
  terrains?: Array<Terrain>,
  /** Whether the operator allows the `inspect` message. */
  inspect: boolean,
  /** Whether the client is sent only the enemies and items that its team sees. */
  fog?: boolean,
  /** How to show the game, as the game file says. */
  look?: Appearance,
  /** The ids of assets, by their names in the game file and by their paths as looks write them. */
  assets?: Record<string, string>,
  /** What is probably not meant in the game's files, if the server is watching them. */
  warnings?: Array<string>
};

/** A map as it is sent. */
export type MapData = {
  /** Its name in the game. */
  name: string,
  /** The number of columns. */
  width: number,
  /** The number of rows. */
  height: number,
  /** The tiles row by row as run lengths, floor and wall by turns and floor first. A tile is wall if half or more of it stops the plain hero. */
  walls: Array<number>,
  /** The shape of its tiles. */
  tiling?: Tiling,
  /** Its terrain and its fine walls, if it has any. */
  ground?: PackedGround,
  /** For a hexagonal or staggered map from Tiled, where a point is among the pixels that Tiled draws: `[a, b, c, d, e, f]` puts `[x, y]` at `[a x + c y + e, b x + d y + f]`. */
  pixels?: [number, number, number, number, number, number],
  /** The asset that describes its layers, if it is drawn from its own images. */
  art?: string,
  /** The column and row of each door tile. `walls` has these as floor. */
  doors: Array<[number, number]>,
  /** Words to write on the floor. */
  labels: Array<Label>,
  /** The ways to other maps. */
  portals: Array<Portal>,
  /** The zones that have a `look`. */
  zones: Array<Zone>,
  /** How to draw it, as the game file says. */
  look?: Appearance
};

/** How a map is cut into tiles. In every tiling, the centres of two tiles that share an edge are one [`TILE`] apart. */
export type Tiling = "square" | "hex" | "hex_even" | "flat_hex" | "flat_hex_even" | "triangle";

/** The surface of each cell of a map. Tiles repeat, so each different one is sent once. */
export type PackedGround = {
  /** The cells along one side of a tile. */
  cells_per_tile: number,
  /** As packed runs, the surfaces of each pattern in turn, row by row. */
  patterns: string,
  /** As packed runs, the index of each tile's pattern, row by row. */
  tiles: string
};

/** A named kind of ground. */
export type Terrain = {
  /** Its name. */
  name: string,
  /** What it stops. */
  blocks: Array<Blocks>,
  /** The share of its speed that a body keeps while its centre is on it. */
  speed: number,
  /** How to draw it, as the game file says. */
  look?: Appearance
};

/** Something that a terrain may stop. */
export type Blocks = "walk" | "sight" | "shots";

/** Words on the floor. */
export type Label = {
  /** The x of their centre. */
  x: number,
  /** The y of their centre. */
  y: number,
  /** The words. */
  text: string
};

/** An area that carries a hero who walks into it elsewhere. */
export type Portal = {
  /** Its name. */
  name: string,
  /** Its x, y, width and height. */
  area: [number, number, number, number],
  /** The name of the map that it leads to. */
  to: string
};

/** An area that means something to the game. */
export type Zone = {
  /** Its name. */
  name: string,
  /** Its x, y, width and height. */
  area: [number, number, number, number],
  /** How to draw it, as the game file says. */
  look: Appearance
};

/** What the entities of one kind have in common. */
export type Kind = {
  /** `hero`, `item`, or a monster's name. */
  name: string,
  /** For a hero, its class, unless it is the plain hero. */
  class?: string,
  /** For an item, which it is. */
  item?: string,
  /** For an item, how it is picked up. */
  pickup?: Pickup,
  /** The name of its team. */
  team: string,
  /** The size of its round body. */
  radius: number,
  /** How far it walks in a second. */
  speed: number,
  /** Its full health. */
  health: number,
  /** Its full mana, if it has any. */
  mana?: number,
  /** The mana that comes back in a second. */
  mana_regen?: number,
  /** The names of its abilities. */
  abilities: Array<string>,
  /** The names of the terrains that neither block nor slow it. */
  crosses?: Array<string>,
  /** How its body moves. */
  gait: Gait,
  /** On tiles, whether it has eight directions rather than four. */
  diagonals?: boolean,
  /** For a hero, how long it stays down. Without it, a hero stays down for good. */
  respawn?: number,
  /** How to draw it, as the game file says. */
  look?: Appearance,
  /** The id of the asset that describes its look's `sprite`. */
  sprite?: string
};

/** How a body moves. */
export type Gait = "free" | "four_way" | "tile" | "hop";

/** How a hero takes an item. */
export type Pickup = "touch" | "interact";

/** An attack, a spell or a dash. */
export type Ability = {
  /** Its name. */
  name: string,
  /** What it touches. */
  shape: Shape,
  /** How far it reaches, from the user's edge to the target's. */
  range: number,
  /** The health that a blow takes. */
  damage: number,
  /** The time from its start to the blow. */
  windup: number,
  /** The time from the blow to the next start. */
  cooldown: number,
  /** How long after the blow it goes on hitting. */
  active: number,
  /** Whom it touches. */
  affects: Affects,
  /** Whether a hero uses it unasked. */
  auto: boolean,
  /** The width of an arc, in degrees. */
  angle?: number,
  /** The width and height of a box. */
  size?: [number, number],
  /** How far a bolt or a dash goes in a second. */
  speed?: number,
  /** How many bolts are shot at once. */
  count?: number,
  /** The angle between the outermost two bolts, in degrees. */
  spread?: number,
  /** How many bodies a bolt passes through before the next stops it. */
  pierce?: number,
  /** The radius of a circle, where that is not its range. */
  radius?: number,
  /** The width of a line. */
  width?: number,
  /** How fast a bolt turns toward its prey, in degrees a second. */
  homing?: number,
  /** Whether a dash is a roll, whose user cannot be hit. */
  dodge?: boolean,
  /** The mana that it takes as it begins. */
  cost?: number,
  /** The mana that each blow of a channel takes, after the first. */
  upkeep?: number,
  /** Where it lands, unless that is at its user. */
  origin?: Origin,
  /** The time from the blow to its landing, for which the ground shows a warning. */
  delay?: number,
  /** How long it stays where it landed. */
  linger?: number,
  /** How long its user goes on repeating the blow. The cooldown runs from the end. */
  channel?: number,
  /** Whether a channel ends at the first input that does not name it. */
  hold?: boolean,
  /** The time between two blows while it lingers or is channelled. */
  every?: number,
  /** The degrees by which each of those blows is turned from the last. */
  turn?: number,
  /** The ability that lands where this one ends. */
  on_end?: string,
  /** The named effects that it lays on those whom it touches. */
  effects?: Array<string>,
  /** Whether it lays them on its user too. */
  include_self?: boolean,
  /** How to draw it, as the game file says. */
  look?: Appearance,
  /** The id of the asset that describes its look's `sprite`. */
  sprite?: string
};

/** The area that an ability touches. */
export type Shape = "arc" | "circle" | "box" | "bolt" | "dash" | "line";

/** Whom an ability touches. */
export type Affects = "enemies" | "allies" | "self";

/** Where an ability lands. */
export type Origin = "user" | "aim";

/** A named effect, as far as a client needs it to show it and to predict a hero under it. */
export type Effect = {
  /** Its name. */
  name: string,
  /** How long it lasts. Without it, until it is removed. */
  seconds?: number,
  /** What happens when it is laid again. */
  stacking: Stacking,
  /** How high it stacks, or to how many times its own time it can be extended. */
  max_stacks: number,
  /** The factor by which it changes speed. */
  speed?: number,
  /** The factor by which it changes the damage that its bearer deals. */
  damage_dealt?: number,
  /** The factor by which it changes the damage that its bearer takes. */
  damage_taken?: number,
  /** The health that it takes in all. */
  damage?: number,
  /** The health that it gives in all. */
  heal?: number,
  /** The damage that it absorbs. */
  shield?: number,
  /** Whether its bearer can do nothing. */
  stun?: boolean,
  /** Whether its bearer can neither walk nor dash. */
  root?: boolean,
  /** Whether its bearer must fight whoever laid it. */
  taunt?: boolean,
  /** How to draw it, as the game file says. */
  look?: Appearance,
  /** The id of the asset that describes its look's `sprite`. */
  sprite?: string
};

/** What happens when an effect is laid on one who has it. */
export type Stacking = "refresh" | "extend" | "stack" | "ignore";

/** A side in the fight. */
export type Team = {
  /** Its name. */
  name: string,
  /** The names of the teams that it can hurt. */
  hostile: Array<string>
};

/** The answer to a request: its `data`, or else an `error`. */
export type Reply = {
  /** The request's. */
  id: number,
  /** What the script answered, unless that was nothing. */
  data?: JsonValue,
  /** Why the request failed. */
  error?: string
};

/** A line that a hero said. */
export type Chat = {
  /** The hero, who may be out of view. */
  from: EntityId,
  /** Its player's name. */
  name: string,
  /** The line. Show it as text, never as markup. */
  text: string,
  /** Who hears it. */
  to: ChatReach
};

/** The player's party. One who plays alone leads a party of one. */
export type Party = {
  /** The player's own handle. */
  handle: string,
  /** Everyone in it, the leader first. */
  members: Array<PartyMember>,
  /** The handles of those whom it has invited. */
  invited: Array<string>,
  /** The handles of the leaders who have invited the player, the latest last. */
  invitations: Array<string>,
  /** The mode that it is queuing for. */
  queue?: string,
  /** The most members that it may have. */
  max_size: number,
  /** The modes that have a queue. */
  queues: Array<QueueMode>
};

/** One of a party's players. */
export type PartyMember = {
  /** Its name, `#` and five digits. */
  handle: string,
  /** Its name. Show it as text, never as markup. */
  name: string,
  /** Whether it is connected to any room. */
  online: boolean
};

/** A mode that has a queue. */
export type QueueMode = {
  /** The mode's name. */
  name: string,
  /** The `label` of its `look`. */
  label?: string,
  /** The players in a full match. */
  size: number
};

/** Something that the player should know. */
export type Notice = {
  /** What it is about, for programs. */
  code: NoticeCode,
  /** The same, for people. */
  text: string
};

/** What a notice is about. */
export type NoticeCode = "announcement" | "reload_failed" | "reloaded" | "script_error" | "chat_limited" | "move_failed" | "waiting" | "party";

/** What the monsters in view have in mind at one tick. */
export type Inspection = {
  /** The tick of the snapshot that it follows. */
  tick: number,
  /** One for each monster. */
  monsters: Array<MonsterPlan>
};

/** What one monster has in mind. Points are in tiles. */
export type MonsterPlan = {
  /** The monster. */
  id: EntityId,
  /** What it is doing. */
  state: string,
  /** Whom it hunts or flees. */
  target: EntityId | null,
  /** The points that it means to walk through. */
  route: Array<[number, number]>,
  /** Its place on a ring. */
  place: [number, number] | null,
  /** What it is about, where its state does not say: `patrol`, `wait`, `search` or `cut_off`, or its brain's `go`, `keep`, `orbit` or `hold`. More may be added. */
  activity?: string,
  /** Where it lost its target, or heard a noise. */
  search?: [number, number],
  /** Where its pack has sent it to head off its target. */
  cut_off?: [number, number],
  /** Its senses, unless it sees all round. */
  cone?: Cone
};

/** A monster's field of view, in degrees and tiles. */
export type Cone = {
  /** The direction of its middle. */
  facing: number,
  /** Its whole width. */
  angle: number,
  /** How far it reaches along a clear line. */
  sight: number,
  /** How far the monster senses in every direction. */
  hearing: number
};

/** Why the server ends a connection. */
export type Refusal = {
  /** The cause, for programs. */
  code: ErrorCode,
  /** The cause, for people. */
  message: string,
  /** When a ban ends, in seconds since 1970, unless it never does. */
  ends_at?: number,
  /** With `shutting_down`, the node that has taken the room over. Resume there. */
  url?: string
};

/** The cause of a refusal. */
export type ErrorCode = "bad_message" | "too_large" | "rate_limited" | "bad_name" | "timeout" | "room_not_found" | "room_full" | "server_full" | "unknown_mode" | "bad_token" | "bad_resume" | "replaced" | "refused" | "kicked" | "banned" | "room_locked" | "room_closed" | "unknown_class" | "sign_in_required" | "save_unavailable" | "too_slow" | "too_many" | "shutting_down" | "internal";

/** How one entity differs from its kind. */
export type Details = {
  /** The name of a monster or an item. A hero's is its player's, and is not here. */
  name?: string,
  /** The name of its team. */
  team?: string,
  /** Its full health. */
  max_health?: number,
  /** The fields that all who see it are sent. */
  fields?: Fields
};

/** What everyone in a room is told of it. */
export type RoomDetails = {
  /** The room's fields. */
  fields?: Fields,
  /** Whether the world stands still. Inputs are then acked, and move nothing. */
  paused?: boolean
};

/** What only a hero's own player is told of it. */
export type OwnDetails = {
  /** The fields that only the owner is sent. */
  fields?: Fields,
  /** All of the hero's abilities with their numbers, if they are no longer its kind's. */
  abilities?: Array<Ability>,
  /** The names of the terrains that the hero crosses, if they are no longer its kind's. */
  crosses?: Array<string>
};

/** Names one entity, bolt or area. Ids start at 1, and a room never uses one twice. */
export type EntityId = number;

export type JsonValue = number | string | boolean | Array<JsonValue>
  | { [key in string]: JsonValue } | null;
