-- Pincer's script API, for editors. Distances are tiles, times are seconds and angles are degrees.

-- An entity's id. A room never uses one twice.
export type Id = number
-- nil, a boolean, a finite number, a string, or a table of these.
export type Data = any
-- { x, y }
export type Point = { number }
-- { x, y, width, height }
export type Area = { number }

-- Give one of `at`, `area`, `zone` and `near`. With none, a hero is put at the map's entry and
-- anything else anywhere on its floor.
export type Place = {
	map: string?, -- by default the entity's own, that of `near` or `zone`, or the room's first
	at: Point?,
	area: Area?,
	zone: string?,
	near: Id?,
	radius: number?, -- with `at` or `near`: anywhere in sight within this
}

-- A copy: changing it changes nothing.
export type Entity = {
	id: Id,
	type: "hero" | "monster" | "item",
	kind: string, -- "hero", or the name of the monster or the item
	class: string?,
	name: string?,
	map: string,
	x: number,
	y: number,
	facing: number,
	state: string,
	alive: boolean,
	health: number,
	max_health: number,
	mana: number,
	max_mana: number,
	mana_regen: number,
	speed: number,
	team: string?,
	abilities: { string },
	crosses: { string },
	target: Id?,
	visible_to: "all" | "team" | { Id },
}

export type Player = { id: string, name: string, guest: boolean, claims: Data, away: boolean }

export type Room = {
	code: string,
	mode: string,
	maps: { string },
	private: boolean,
	locked: boolean,
	paused: boolean,
}

export type Zone = { name: string, map: string, area: Area, data: Data }

-- Every key narrows the search. The dead are left out unless `dead` is true.
export type Search = {
	map: string?,
	at: Point?,
	near: Id?, -- which is itself left out
	radius: number?, -- required with `at` or `near`
	area: Area?,
	zone: string?,
	type: ("hero" | "monster" | "item")?,
	kind: string?,
	team: string?,
	dead: boolean?,
	limit: number?,
}

export type Stats = {
	name: string?,
	class: string?, -- which undoes the hero's earlier changes
	health: number?,
	max_health: number?,
	mana: number?,
	max_mana: number?,
	mana_regen: number?,
	speed: number?,
	team: string?,
	abilities: { string }?,
	crosses: { string }?, -- the terrains that neither block nor slow it
	visible_to: ("all" | "team" | { Id })?, -- who is sent it: a list is of heroes
	facing: number?, -- a monster turns back that way whenever it stands at home
	-- For heroes.
	respawn: (number | false)?,
	-- For monsters.
	tactic: (string | { [string]: any })?,
	sight: number?,
	field_of_view: number?,
	hearing: number?,
	memory: number?,
	wander: number?,
	leash: (number | false)?,
	flee_below: number?,
}

export type AbilityNumbers = {
	damage: number?,
	heal: number?,
	range: number?,
	windup: number?,
	cooldown: number?,
	active: number?,
	stagger: number?,
	knockback: number?,
	cost: number?,
	upkeep: number?,
	delay: number?,
	linger: number?,
	channel: number?,
	every: number?,
	turn: number?,
	-- As in the game file, these belong to one shape.
	radius: number?,
	width: number?,
	homing: number?,
	angle: number?,
	size: { number }?,
	speed: number?,
	count: number?,
	spread: number?,
	pierce: number?,
}

export type Aim = { target: Id?, at: Point?, aim: number? }

-- A named effect on an entity.
export type Effect = {
	stacks: number,
	seconds: number?, -- that are left; nil if it lasts until it is removed
	by: Id?,
	shield: number, -- the damage that it can still absorb
}

export type EffectOptions = { by: Id?, seconds: (number | false)?, stacks: number? }

export type Score = { player: string, name: string, score: number }

export type Person = { player: string, name: string, handle: string }
export type PartyMember = {
	player: string,
	name: string,
	handle: string,
	room: string?, -- its room's code, unless it is offline
	hero: Id?, -- if it is in this room
}
export type Destination = { public: boolean?, data: Data, room: string? }

-- One who plays alone leads a party of one.
export type Party = {
	handle: string, -- the hero's own, such as "ada#48210"
	leader: string, -- a player's id
	members: { PartyMember }, -- the leader first
	invited: { Person },
	invitations: { Person }, -- the leaders who have invited the hero, the latest last
	queue: string?, -- the mode that it is queuing for
}
export type PartyAction = "invite" | "accept" | "decline" | "leave" | "kick" | "promote" | "queue" | "unqueue"
-- A hero in this room, a player's id, or a name or a handle.
export type Whom = Id | string | { name: string }

export type StartEvent = { mode: string, data: Data }
export type ReloadEvent = {}
export type MapEvent = { map: string }
export type HeroEvent = { hero: Id }
export type JoinEvent = {
	hero: Id,
	name: string,
	class: string?,
	data: Data, -- from the client's join
	new: boolean, -- whether the character has no save
	refuse: string?, -- set it to turn the player away
}
export type SpectateEvent = {
	sees: string?, -- set it to "all" or a team's name to show them what is hidden
	player: string, -- the player's id
	name: string,
	guest: boolean,
	claims: Data, -- from the player's sign-in
	data: Data, -- from the client's join
	refuse: string?, -- set it to turn the spectator away
}
export type SpawnEvent = { entity: Id, kind: string }
export type UseEvent = {
	by: Id,
	ability: string,
	target: Id?,
	at: Point, -- held to the ability's range and to a clear line
	aim: number,
	cancel: boolean?,
}
export type BoltEndEvent = {
	by: Id, -- which may have gone
	ability: string,
	reason: "hit" | "wall" | "range",
	target: Id?, -- the body that stopped it
	map: string,
	at: Point,
	aim: number,
}
export type HitEvent = {
	by: Id?,
	target: Id,
	kind: string, -- the target's
	ability: string?,
	effect: string?, -- the named effect of which it is a pulse
	damage: number, -- `before_hit` may change it
	over_time: boolean,
	cancel: boolean?, -- for `before_hit`
	stagger: boolean?, -- for `before_hit`: false spares the target stagger and knock-back
}
export type DeathEvent = { by: Id?, target: Id, kind: string }
export type PickupEvent = { hero: Id, item: Id, kind: string, cancel: boolean? }
export type InteractEvent = { hero: Id, target: Id, kind: string }
export type ZoneEvent = { hero: Id, zone: string, map: string, data: Data }
export type MonsterZoneEvent = { entity: Id, kind: string, zone: string, map: string, data: Data }
export type PortalEvent = { hero: Id, portal: string, from: string, to: string, cancel: boolean? }
export type ArriveEvent = { entity: Id, kind: string }
export type ButtonsEvent = { hero: Id, buttons: number, pressed: number, released: number }
export type MessageEvent = { hero: Id, name: string, data: Data }
export type RequestEvent = {
	hero: Id,
	name: string,
	data: Data,
	request: number, -- for `pincer.reply`
	reply: Data, -- set this,
	error: string?, -- or this,
	defer: boolean?, -- or this, and call `pincer.reply` later
}
export type ChatEvent = { hero: Id, text: string, to: "near" | "room", cancel: boolean? }
export type PartyEvent = { hero: Id, party: Party }
export type BeforePartyEvent = {
	hero: Id,
	action: PartyAction,
	target: (Id | string)?, -- a hero, or the client's text
	refuse: string?, -- set it to turn the request down
}
export type PartyFailedEvent = { hero: Id, action: PartyAction, error: string }
export type QueueEvent = {
	hero: Id,
	mode: string,
	rating: number?, -- set it to match this player with those of a like rating
	refuse: string?, -- set it to keep the whole party out of the queue
}
export type SaveFailedEvent = { hero: Id, error: string }
export type TimerEvent = { timer: number, name: string, data: Data }
export type StoreEvent = { name: string, data: Data, value: Data, scores: { Score }?, error: string? }
export type HttpEvent = {
	name: string,
	data: Data,
	value: Data, -- the answer's JSON, or else its text
	status: number?,
	error: string?, -- for any status but 2xx, and for no answer
}
export type MailEvent = {
	hero: Id,
	name: string,
	data: Data,
	key: string?,
	from: "admin" | "script" | "server",
	sent_at: number, -- as `pincer.now` counts
	defer: boolean?, -- set it to leave the letter for later
}
export type MailFailedEvent = { player: string, name: string, data: Data, key: string?, error: string }
-- `room` is the sender's code, or nil for the admin API.
export type TopicEvent = { name: string, data: Data, room: string? }
export type TellEvent = { hero: Id, name: string, data: Data, room: string? }

-- What a monster knows when it thinks.
export type ThinkEvent = {
	entity: Id,
	kind: string,
	memory: { [any]: Data }, -- its own, kept from call to call
	time: number,
	x: number,
	y: number,
	facing: number,
	health: number,
	max_health: number,
	target: Target?,
	search: Point?, -- where it lost its target, or heard a noise
	ready: { [string]: boolean }, -- its abilities that are not cooling down
	arrived: boolean, -- at the point of its last `go`
	blocked: boolean, -- walls or its leash rule out its last `go`, `keep` or `orbit`
}
-- Where it is, or where the monster last sensed it.
export type Target = { id: Id, x: number, y: number, distance: number, visible: boolean }
-- Degrees, a point, or the monster's target.
export type Bearing = number | Point | "target"
-- What a monster does until it next thinks. Give at most one of the first five.
export type Intent = {
	go: Point?,
	keep: (number | { number })?, -- a distance, or { nearest, farthest }
	orbit: number?, -- a radius
	hold: boolean?,
	tactic: (string | { [string]: any })?,
	around: (Id | Point)?, -- for `keep` and `orbit`; by default the target
	clockwise: boolean?, -- for `orbit`; by default true
	pace: number?, -- a share of its speed, for `go`, `keep` and `orbit`
	face: Bearing?,
	use: (string | { string } | false)?, -- the abilities that it may use, the preferred first
	aim: Bearing?, -- with `use`: begins one now, whether or not anyone is in reach
}
export type Brain = (monster: ThinkEvent) -> Intent?

export type Hook<Event> = (listener: (event: Event) -> ()) -> ()
-- With a name first, the listener hears only the events that have it. The name is marked optional
-- since Luau would not otherwise work out the type of `event` in a listener that has none.
export type NamedHook<Event> = Hook<Event> & ((name: string?, listener: (event: Event) -> ()) -> ())

export type Described = { [string]: { data: Data } }

declare pincer: {
	on: {
		start: NamedHook<StartEvent>, -- by mode
		reload: Hook<ReloadEvent>,
		map_start: NamedHook<MapEvent>, -- by map
		join: Hook<JoinEvent>,
		spectate: Hook<SpectateEvent>,
		leave: Hook<HeroEvent>,
		away: Hook<HeroEvent>,
		resume: Hook<HeroEvent>,
		respawn: Hook<HeroEvent>,
		spawn: NamedHook<SpawnEvent>, -- by kind
		before_use: NamedHook<UseEvent>, -- by ability
		bolt_end: NamedHook<BoltEndEvent>, -- by ability
		before_hit: NamedHook<HitEvent>, -- by kind
		hit: NamedHook<HitEvent>, -- by kind
		death: NamedHook<DeathEvent>, -- by kind
		pickup: NamedHook<PickupEvent>, -- by kind
		interact: NamedHook<InteractEvent>, -- by kind
		arrive: NamedHook<ArriveEvent>, -- by kind
		think: ((brain: Brain) -> ()) & ((kind: string?, brain: Brain) -> ()),
		enter_zone: NamedHook<ZoneEvent>, -- by zone
		leave_zone: NamedHook<ZoneEvent>, -- by zone
		monster_enter_zone: NamedHook<MonsterZoneEvent>, -- by zone
		monster_leave_zone: NamedHook<MonsterZoneEvent>, -- by zone
		portal: NamedHook<PortalEvent>, -- by portal
		buttons: Hook<ButtonsEvent>,
		message: NamedHook<MessageEvent>, -- by name
		request: NamedHook<RequestEvent>, -- by name
		chat: Hook<ChatEvent>,
		party: Hook<PartyEvent>,
		before_party: NamedHook<BeforePartyEvent>, -- by action
		party_failed: NamedHook<PartyFailedEvent>, -- by action
		queue: NamedHook<QueueEvent>, -- by mode
		timer: NamedHook<TimerEvent>, -- by name
		store: NamedHook<StoreEvent>, -- by name
		http: NamedHook<HttpEvent>, -- by name
		mail: NamedHook<MailEvent>, -- by name
		mail_failed: NamedHook<MailFailedEvent>, -- by name
		topic: NamedHook<TopicEvent>, -- by topic
		tell: NamedHook<TellEvent>, -- by name
		save_failed: Hook<SaveFailedEvent>,
	},

	-- The `data` tables of the game file. They cannot be changed.
	game: {
		name: string,
		tick_rate: number,
		data: Data,
		hero: { data: Data },
		classes: Described,
		monsters: Described,
		items: Described,
		abilities: Described,
		terrain: Described,
		effects: Described,
		modes: Described,
		maps: Described,
	},
	-- The room's own memory. Unlike a local variable, it outlives a reload.
	state: { [any]: any },
	-- The table that is saved with a hero's character.
	saved: (hero: Id) -> { [string]: Data },
	-- The table that a monster's brain gets as `memory`.
	memory: (monster: Id?) -> { [any]: Data }?,

	room: () -> Room,
	-- Seconds that the room has run, less its pauses.
	time: () -> number,
	-- Seconds since 1970, with a fraction.
	now: () -> number,
	heroes: (map: string?) -> { Id },
	player: (hero: Id?) -> Player?,
	get: (entity: Id?) -> Entity?,
	-- Nearest first, or else by id.
	find: (search: Search) -> { Id },
	zones: (map: string?) -> { Zone },
	-- A shut door is a wall, and no terrain is.
	is_wall: (at: Point, map: string?) -> boolean,
	-- "floor", "wall", or the name of a terrain. A door is the ground under it.
	ground: (at: Point, map: string?) -> string,
	-- As `math.random`, which is the same function.
	random: (() -> number) & ((most: number) -> number) & ((least: number, most: number) -> number),

	-- A call on an entity that has gone does nothing, and returns false or nil.
	-- With `overlap`, a body that is in the way does not move the newcomer aside.
	spawn: (kind: string, place: Place?, options: { overlap: boolean?, facing: number? }?) -> Id?,
	remove: (entity: Id) -> boolean,
	teleport: (entity: Id, place: Place) -> boolean,
	damage: (entity: Id, amount: number, by: Id?) -> boolean,
	heal: (entity: Id, amount: number, by: Id?) -> boolean,
	revive: (hero: Id, place: Place?) -> boolean,
	use: (entity: Id, ability: string, aim: Aim?) -> boolean,
	-- As `damage`, but as a hit: effects, rolls and `before_hit` all have their say.
	hit: (entity: Id, amount: number, by: Id?, ability: string?) -> boolean,
	land: (owner: Id, ability: string, spot: { at: Point, aim: number?, map: string? }) -> boolean,
	effects: (entity: Id) -> { [string]: Effect }?,
	add_effect: (entity: Id, effect: string, options: EffectOptions?) -> boolean,
	remove_effect: (entity: Id, effect: string) -> boolean,
	clear_effects: (entity: Id) -> boolean,
	follow: (monster: Id, leader: Id) -> boolean,
	go: (monster: Id, to: Point) -> boolean,
	attack: (monster: Id, target: Id) -> boolean,
	dismiss: (monster: Id) -> boolean,
	set: (entity: Id, stats: Stats) -> boolean,
	ability: (entity: Id, ability: string) -> AbilityNumbers?,
	set_ability: (entity: Id, ability: string, numbers: AbilityNumbers) -> boolean,
	set_door: (door: string, open: boolean, map: string?) -> (),
	-- To "floor", "wall" or a terrain. A point with no `radius` stands for its whole tile.
	set_ground: (place: Place, ground: string) -> boolean,
	-- To what the map has there.
	reset_ground: (place: Place) -> boolean,

	-- Says how many monsters go to look. With `by`, which an entity is by default, only its enemies do.
	noise: (source: Id | Point, radius: number, options: { by: Id?, map: string? }?) -> number?,
	-- Threat is in points of damage, and fades. The list has the greatest first.
	threats: (monster: Id) -> { { entity: Id, threat: number } }?,
	threat: (monster: Id, enemy: Id) -> number?,
	set_threat: (monster: Id, enemy: Id, threat: number) -> boolean,

	lock: (locked: boolean) -> (),
	pause: (paused: boolean) -> (),
	close: (reason: string?) -> (),
	kick: (hero: Id, reason: string?) -> boolean,
	-- To a new private room, unless `public` is true. `data` goes to a new room's `start`.
	-- With `room`, to the room that has that code on any node, and `mode` may then be nil.
	send_party: (heroes: { Id }, mode: string?, options: Destination?) -> (),

	-- Acts as a hero's player. A change comes to `on.party`, and an error to `on.party_failed`.
	party: {
		-- nil until the room has heard of it, which is shortly after `join`.
		get: (hero: Id) -> Party?,
		invite: (hero: Id, whom: Whom) -> boolean,
		accept: (hero: Id, leader: Whom?) -> boolean,
		decline: (hero: Id, leader: Whom?) -> boolean,
		leave: (hero: Id) -> boolean,
		kick: (hero: Id, whom: Whom) -> boolean,
		promote: (hero: Id, whom: Whom) -> boolean,
		queue: (hero: Id, mode: string) -> boolean,
		unqueue: (hero: Id) -> boolean,
	},

	field: (entity: Id?, key: string) -> Data,
	set_field: (entity: Id, key: string, value: Data, to: ("all" | "owner")?) -> boolean,
	room_field: (key: string) -> Data,
	set_room_field: (key: string, value: Data) -> (),

	send: (hero: Id, name: string, data: Data) -> boolean,
	send_near: (entity: Id, radius: number, name: string, data: Data) -> boolean,
	send_all: (name: string, data: Data) -> (),
	reply: (request: number, data: Data, error: string?) -> boolean,

	after: (seconds: number, name: string, data: Data) -> number,
	every: (seconds: number, name: string, data: Data) -> number,
	cancel: (timer: number?) -> boolean,

	-- POSTs `body` to an `--endpoint`. Given a `name`, the answer comes to `on.http`, with `data`.
	http: (endpoint: string, body: Data, name: string?, data: Data) -> (),
	-- Reaches `on.mail` exactly once: now, or when that player next joins. A `key` counts once.
	mail: (player: string, name: string, data: Data, key: string?) -> (),
	-- Reaches `on.topic` in every room. It is false, and sends nothing, past the room's rate.
	publish: (topic: string, data: Data) -> boolean,
	-- Likewise, `on.tell` where that player is now, or with no listener their client.
	tell: (player: string, name: string, data: Data) -> boolean,

	-- Shared by every room. Given a `name`, the answer comes to `on.store`, with `data`.
	store: {
		get: (key: string, name: string, data: Data) -> (),
		set: (key: string, value: Data, name: string?, data: Data) -> (),
		add: (key: string, amount: number, name: string?, data: Data) -> (),
		submit: (board: string, hero: Id, score: number, name: string?, data: Data) -> (),
		top: (board: string, count: number, name: string, data: Data) -> (),
	},
}
