// The shapes that the SDK hands out. As in the protocol's JSON form, distances are tiles, times
// are seconds and angles are degrees.

/**
 * @typedef {import("./messages.js").Welcome} Welcome
 * @typedef {import("./messages.js").Kind} Kind
 * @typedef {import("./messages.js").Ability} Ability
 * @typedef {import("./messages.js").Effect} Effect
 * @typedef {import("./messages.js").Team} Team
 * @typedef {import("./messages.js").Tiling} Tiling
 * @typedef {import("./messages.js").Inspection} Inspection
 * @typedef {import("./messages.js").Party} Party
 * @typedef {import("./messages.js").PartyAction} PartyAction
 * @typedef {import("./messages.js").Fields} Fields
 * @typedef {import("./internal/art.js").MapArt} MapArt
 * @typedef {import("./internal/art.js").ArtLayer} ArtLayer
 * @typedef {import("./internal/art.js").ArtSprite} ArtSprite
 * @typedef {import("./internal/art.js").ArtTile} ArtTile
 * @typedef {import("./messages.js").Appearance} Look
 */

/**
 * A hero, a monster or an item.
 * @typedef {object} Entity
 * @property {number} id Never used twice in a room.
 * @property {string} kind `hero`, `item`, or the name of a monster.
 * @property {number} x
 * @property {number} y
 * @property {number} z Its height above the ground.
 * @property {number} facing
 * @property {string} state `idle`, `chase`, `flank`, `attack`, `stagger`, `flee`, `return` or
 *   `dead`; or `unknown`, for one from a later server.
 * @property {number} health
 * @property {number} max_health
 * @property {number} radius
 * @property {string} team
 * @property {number | null} target
 * @property {Look} look That of its kind, class or item.
 * @property {Fields} fields
 * @property {string} [name] A hero's, or one that a script gave.
 * @property {string} [class] A hero's class.
 * @property {string} [item] Which item it is.
 * @property {string} [ability] What it is winding up or channelling.
 * @property {string[]} [effects] What is at work on it: `slow`, `damage`, `heal`, `haste`, `stun`,
 *   `root`, `shield`, `taunt`, `dodge` and `channel`.
 * @property {Status[]} [statuses] The game's named effects on it.
 */

/**
 * @typedef {object} Status
 * @property {string} name That of one of the welcome's `effects`.
 * @property {number} stacks
 * @property {number | null} left The seconds for which it lasts, or null if it has no end.
 */

/**
 * Where an ability lands, unless that is simply round its user: a burst, a pool or a beam. It has
 * its ability's shape. It is a warning while `age` is under `delay`, and then hits for `linger`.
 * @typedef {object} Area
 * @property {number} id Negative for the own hero's beams, which are predicted.
 * @property {number | null} by
 * @property {string} ability
 * @property {number} x Its centre, or where a line starts.
 * @property {number} y
 * @property {number} aim
 * @property {number} reach The radius of a circle or an arc, or a line's length as walls cut it.
 * @property {number} width That of a line.
 * @property {boolean} follows Whether it moves with its user, as a channelled beam does.
 * @property {number} age
 * @property {number} delay
 * @property {number} linger
 */

/**
 * @typedef {object} Bolt
 * @property {number} id Negative for the own hero's, which are predicted.
 * @property {number} by
 * @property {string} ability
 * @property {number} x
 * @property {number} y
 * @property {[number, number]} velocity
 */

/**
 * What the `sprite` of a kind, an ability or an effect leads to. Its numbers are pixels.
 * @typedef {object} SpriteSheet
 * @property {string} image An asset's id.
 * @property {[width: number, height: number]} frame
 * @property {number} size A scale.
 * @property {number} feet How far they are above the bottom of a frame.
 * @property {"right" | "left" | "up" | "down" | "none"} faces The way of art with no directions.
 * @property {Record<string, SpriteFrame[]>} animations By a state and then any direction, such as
 *   `idle`, `walk_left` or `attack_up_right`. There is always an `idle` of some kind.
 */

/**
 * @typedef {object} SpriteFrame
 * @property {Rect} area Its part of the image.
 * @property {[x: number, y: number]} offset Where that goes in the whole frame.
 * @property {number} seconds
 */

/** @typedef {{column: number, row: number, open: boolean}} Door */

/**
 * What to draw at one instant. Later frames leave it untouched.
 * @typedef {object} Frame
 * @property {number} tick The tick that is shown, with its fraction.
 * @property {Map<number, Entity>} entities All in view by id, the own hero among them.
 * @property {Entity | null} hero The own hero, predicted. Null for a spectator.
 * @property {Bolt[]} bolts
 * @property {Area[]} areas Warnings, bursts and pools.
 * @property {Area[]} beams The areas that are lines, from `x` and `y` along `aim` for `reach`.
 * @property {Door[]} doors The door tiles in view.
 */

/** @typedef {[x: number, y: number, width: number, height: number]} Rect */

/**
 * A kind of ground: one of the game's, or `floor` or `wall`. Each is one object on its map.
 * @typedef {Required<import("./messages.js").Terrain>} Terrain
 */

/** @typedef {{terrain: Terrain, corners: Point[]}} Polygon A piece of ground. */

/**
 * A map as it is now. Doors are left out, and all outside the map is wall.
 * @typedef {import("./messages.js").MapData & MapGround} GameMap
 * @typedef {object} MapGround
 * @property {Tiling} tiling
 * @property {number} cells_per_tile Into how many cells a square tile's side is cut.
 * @property {[width: number, height: number]} extent The box round the map.
 * @property {(column: number, row: number) => boolean} isWall Whether half or more of a tile stops
 *   the plain hero.
 * @property {(column: number, row: number) => boolean} isChanged Whether a tile's ground differs
 *   from that in the map's file.
 * @property {(x: number, y: number) => Terrain} groundAt
 * @property {(area: Rect) => Iterable<Polygon>} shapes They cover that part of the map.
 * @property {(x: number, y: number) => [column: number, row: number]} tileAt
 * @property {(column: number, row: number) => Point} centre
 * @property {(column: number, row: number) => Point[]} corners In order round the tile.
 * @property {(column: number, row: number) => [column: number, row: number][]} neighbours Those
 *   that share an edge with it.
 */

/**
 * @typedef {object} Room
 * @property {string} code What others need to join it.
 * @property {Fields} fields
 * @property {boolean} paused
 */

/**
 * What only this player is told of their hero.
 * @typedef {object} Own
 * @property {Fields} fields
 * @property {Ability[]} abilities With the numbers that they have now.
 * @property {Record<string, number>} cooldowns By ability, the seconds until it can be begun.
 * @property {number} mana With its fraction.
 * @property {number} max_mana It is 0 for a hero who has none.
 */

/**
 * @typedef {object} Stats
 * @property {number} ping Milliseconds from an input to its ack; 0 until one is acked.
 * @property {number} delay Milliseconds by which the picture trails the promptest snapshots.
 * @property {number} bytes All that have been received.
 * @property {number} corrections How often the server has put the hero elsewhere than predicted.
 */

/** @typedef {"playing" | "reconnecting" | "closed"} State */

/**
 * The player's controls. One that is left out keeps its value; null or undefined lets it go.
 * @typedef {object} Controls
 * @property {readonly [number, number] | null} [move] A length of 1 is full speed.
 * @property {number | null} [aim] Where to face. Without it the hero faces the way it walks.
 * @property {readonly [number, number] | null} [at] A point to aim at, which outranks `aim`.
 * @property {number | null} [target] An entity to aim at, which outranks `at`.
 * @property {string | readonly string[] | null} [use] An ability to use whenever it is ready, or
 *   several, the most wanted first. A short press waits a moment for its ability.
 * @property {number | null} [buttons] A bit mask for the game's script. No press is too short.
 */

/**
 * The part of `localStorage` that the SDK uses.
 * @typedef {object} TokenStorage
 * @property {(key: string) => string | null | undefined} getItem
 * @property {(key: string, value: string) => unknown} setItem
 * @property {(key: string) => unknown} removeItem
 */

/**
 * @typedef {object} JoinOptions
 * @property {string} [name] The hero's name. Only a spectator may leave it out.
 * @property {string} [class]
 * @property {string} [mode]
 * @property {string} [room] A room's code. Without it, any public room.
 * @property {number} [slot] Which of the player's characters, from 0 to 15.
 * @property {boolean} [spectate] Watch, with no hero.
 * @property {unknown} [data] Any JSON, for the script's join hook.
 * @property {string | (() => string | Promise<string>)} [token] From your own sign-in. A function
 *   is asked before each fresh join. Without it the player is a guest, whose token the SDK keeps.
 * @property {TokenStorage | null} [storage] Where to keep guests' tokens and the way back after a reload.
 *   In a browser, `localStorage` and `sessionStorage` by default. With null nothing is kept.
 * @property {new (url: string, protocol: string) => unknown} [WebSocket] For Node before 22.
 */

/**
 * Where a spectator looks.
 * @typedef {object} Viewpoint
 * @property {string} [map] Without it, the one that the view is on.
 * @property {readonly [number, number]} [at] The view's centre.
 * @property {number} [follow] An entity to keep in the centre, which outranks the other two.
 */

/** @typedef {{x: number, y: number}} Point */

/**
 * What each listener is given.
 * @typedef {object} Events
 * @property {Entity} enter It came into view.
 * @property {Entity} leave It left the view or the world.
 * @property {Point & {by: number, ability: string, aim: number}} attack A blow fell, hit or miss.
 * @property {Point & {by: number, target: number, damage: number, ability: string}} hit
 * @property {Point & {by: number | null, target: number, damage: number, ability: string | null}} hurt
 *   Over time, or by a script.
 * @property {Point & {by: number | null, target: number, amount: number, ability: string | null}} heal
 * @property {Point & {by: number | null, target: number}} death
 * @property {Point & {by: number, target: number, kind: string, item: string}} pickup
 * @property {Point & {bolt: number}} bolt_end A wall or a body stopped a bolt.
 * @property {Area} land An area's warning ended, or it came with none. A burst lasts only a tick.
 * @property {{name: string, data: any}} message From the game's script.
 * @property {import("./messages.js").Chat} chat
 * @property {import("./messages.js").Notice} notice From the server or its operator.
 * @property {{of: "room" | "own", fields: Fields}
 *   | {of: "entity", entity: Entity, fields: Fields}} fields Custom fields changed.
 * @property {Party} party The party has changed, or a new connection is told of it.
 * @property {Inspection} inspection
 * @property {Welcome} welcome The game starts, or starts afresh, perhaps in another room.
 * @property {GameMap} map After each welcome, and when the hero or the view goes to another map.
 * @property {{area: Rect}} ground The ground has changed within that area.
 * @property {{state: State, error: import("./internal/errors.js").PincerError | null}} state
 */

/**
 * @typedef {object} RoomSummary
 * @property {string} code
 * @property {string} mode
 * @property {number} heroes
 * @property {number} max_heroes
 * @property {number} spectators
 * @property {number} max_spectators It is 0 unless the mode asks for spectators.
 * @property {boolean} outdated It runs an earlier version of the game.
 * @property {boolean} locked
 */

/** @typedef {{code: string, mode: string, private: boolean, invite: string}} NewRoom */

/**
 * @typedef {object} GameSummary
 * @property {string} name
 * @property {string} protocol
 * @property {{name: string, max_heroes: number, spectators: boolean, look: Look}[]} modes
 * @property {{name: string, look: Look, sprite?: string}[]} classes
 * @property {Look} look
 * @property {Record<string, string>} [assets] The ids of those that its `look` names.
 * @property {boolean} guests Whether one can play without signing in.
 */

export {};
