// The shapes that the SDK hands out. They match the JSON form of the protocol: distances are
// tiles, times are seconds and angles are degrees.

/**
 * @typedef {object} Welcome
 * @property {number} hero The id of your hero.
 * @property {string} room The room's code.
 * @property {number} tick
 * @property {number} tick_rate
 * @property {number} view You are sent at least everything this far from your hero each way.
 * @property {MapData} map
 * @property {Kind[]} kinds The first is the hero's.
 * @property {Ability[]} abilities
 * @property {Team[]} teams
 * @property {boolean} inspect Whether the operator allows inspection.
 */

/**
 * @typedef {object} MapData
 * @property {string} name
 * @property {number} width
 * @property {number} height
 * @property {number[]} walls Run lengths, floor and wall by turns.
 * @property {[number, number][]} doors
 * @property {{x: number, y: number, text: string}[]} labels
 */

/**
 * @typedef {object} Kind
 * @property {string} name
 * @property {string} team
 * @property {number} radius
 * @property {number} speed
 * @property {number} health When full.
 * @property {string[]} abilities
 * @property {string} gait
 * @property {number} [respawn] How long the hero stays down; without it, for good.
 */

/**
 * @typedef {object} Ability
 * @property {string} name
 * @property {string} shape
 * @property {number} range From the user's edge to the target's.
 * @property {number} windup
 * @property {number} cooldown Counted from the blow.
 * @property {number} active
 * @property {string} affects
 * @property {boolean} auto
 * @property {number} [angle] An arc's whole width.
 * @property {[number, number]} [size] A box's width and height.
 * @property {number} [speed] Of a bolt or a dash.
 * @property {number} [count] How many bolts are shot at once.
 * @property {number} [spread] The angle between the outermost two.
 */

/** @typedef {{name: string, hostile: string[]}} Team */

/**
 * @typedef {object} Entity
 * @property {number} id
 * @property {string} kind
 * @property {number} x
 * @property {number} y
 * @property {number} z Its height above the ground.
 * @property {number} facing
 * @property {string} state
 * @property {number} health
 * @property {number | null} target
 * @property {string} [name] A hero's name.
 * @property {string} [ability] What it is winding up.
 * @property {string[]} [effects] The timed effects on it.
 */

/**
 * @typedef {{x: number, y: number} & (
 *   | {type: "attack", by: number, ability: string, aim: number}
 *   | {type: "hit" | "hurt", by: number, target: number, damage: number, ability: string}
 *   | {type: "heal", by: number, target: number, amount: number, ability: string}
 *   | {type: "death", by: number, target: number}
 *   | {type: "bolt_end", bolt: number}
 * )} GameEvent
 */

/**
 * @typedef {object} Bolt
 * @property {number} id
 * @property {number} by
 * @property {string} ability
 * @property {number} x
 * @property {number} y
 * @property {[number, number]} velocity
 */

/** @typedef {{column: number, row: number, open: boolean}} Door */

/**
 * The exact state of the player's own hero.
 * @typedef {object} OwnHero
 * @property {number} x
 * @property {number} y
 * @property {number} step How far one input moves it now.
 * @property {[number, number] | null} boundFor On tiles, the centre that it is on its way to.
 */

/**
 * The whole view at the end of one tick.
 * @typedef {object} Snapshot
 * @property {number} tick
 * @property {number} ack
 * @property {Entity[]} entities
 * @property {GameEvent[]} events
 * @property {Bolt[]} bolts
 * @property {Door[]} doors
 * @property {OwnHero | null} own
 */

/**
 * One tick of a player's controls.
 * @typedef {object} Input
 * @property {[number, number]} move A length of 1 is full speed.
 * @property {number} [aim]
 * @property {string} [use] An ability's name.
 * @property {[number, number]} [at]
 * @property {number} [target]
 * @property {number} [buttons]
 * @property {number} [seen]
 */

/**
 * What one monster has in mind.
 * @typedef {object} Mind
 * @property {number} id
 * @property {string} state
 * @property {number | null} target
 * @property {[number, number][]} route
 * @property {[number, number] | null} place
 */

/** @typedef {{tick: number, monsters: Mind[]}} Inspection */

export {};
