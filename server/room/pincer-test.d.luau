
-- The rest is only for tests: the files that are named `*.test.luau`, which `pincer test` runs.

export type Expectation = {
	-- Tables are compared by what they hold.
	to_be: (expected: any) -> (),
	not_to_be: (other: any) -> (),
	to_be_near: (expected: number, tolerance: number?) -> (), -- by default 0.1
	to_be_above: (bound: number) -> (),
	to_be_below: (bound: number) -> (),
	-- Of a table: it has these keys with these values, and perhaps others.
	to_match: (expected: { [any]: any }) -> (),
	-- Of a string: it has this text. Of a list: one of its items is this, or matches it.
	to_contain: (part: any) -> (),
	-- Of a function: it raises an error, which has this text.
	to_fail: (text: string?) -> (),
}

export type JoinOptions = {
	id: string?, -- the player's id; by default "user:" and the name
	slot: number?,
	class: string?,
	guest: boolean?,
	claims: Data,
	data: Data, -- for the `join` hook
	saved: Data, -- the character's saved table, in place of what it had
}

export type TestInput = {
	move: Point?, -- a direction; a length of 1 is full speed
	ability: string?,
	target: Id?,
	at: Point?,
	aim: number?,
	buttons: number?,
}

export type TestMessage = { name: string, data: Data }

-- Each action takes one tick, unless it says otherwise.
export type TestPlayer = {
	id: string,
	hero: Id,
	gone: string?, -- why it is no longer in the room

	input: (input: TestInput, seconds: number?) -> (),
	walk: (direction: Point, seconds: number?) -> (),
	-- Round walls, until it is there, the entity has gone, or something has taken it elsewhere.
	walk_to: (goal: Point | Id, within: number?) -> (),
	-- One tick of `walk_to`. Says whether it was there already.
	step_toward: (goal: Point | Id, within: number?) -> boolean,
	use: (ability: string, aim: Aim?) -> (),
	-- Presses the buttons and lets go of them.
	press: (buttons: number) -> (),
	interact: (target: Id) -> (),
	send: (name: string, data: Data) -> (),
	-- Waits for the answer, and gives the reply and the error.
	request: (name: string, data: Data) -> (Data, string?),
	chat: (text: string, to: ("room" | "near")?) -> (),
	-- Asks the `queue` hook, and gives the rating and the refusal.
	queue: (mode: string) -> (number?, string?),
	disconnect: () -> (),
	reconnect: () -> (),
	leave: () -> (),

	-- These take no time. The first two give what has come since they were last called.
	messages: () -> { TestMessage },
	chats: () -> { { name: string, text: string } },
	-- Whether the entity was in its last snapshot.
	sees: (entity: Id) -> boolean,
	-- Its saved table, even after it has left.
	saved: () -> { [string]: Data },
}

-- A call of `pincer.send_party`.
export type Departure = { players: { string }, mode: string?, public: boolean?, data: Data, room: string? }

declare test: (name: string, body: () -> ()) -> ()
declare expect: (actual: any, what: string?) -> Expectation

declare server: {
	-- Ends the room, if there is one, and opens another. With no call, the first is of the default mode.
	open: (options: { mode: string?, data: Data, private: boolean? }?) -> (),
	-- It raises an error if the player is refused.
	join: (name: string, options: JoinOptions?) -> TestPlayer,
	advance: (seconds: number) -> (),
	-- It raises an error after `seconds`, by default 60. Gives the seconds that it took.
	advance_until: (condition: () -> any, seconds: number?) -> number,
	-- As a deploy: the room goes on if its mode has `persist`, and otherwise its players join a new one.
	restart: () -> (),
	-- Sets keys of `pincer.state`.
	set_state: (values: { [any]: any }) -> (),

	-- In seconds since 1970.
	set_date: (date: number) -> (),
	-- Answers `pincer.http` with what `answer` returns, after `delay` seconds. The status is 200 by default.
	endpoint: (name: string, answer: (body: Data) -> ...any, delay: number?) -> (),
	-- As the admin API sends it. Says whether the key was new.
	mail: (player: string, name: string, data: Data, key: string?) -> boolean,
	-- The mail that waits for a player.
	mailbox: (player: string) -> { TestMessage },
	publish: (topic: string, data: Data) -> (),
	-- Makes them a party, led by the first.
	party: (players: { TestPlayer }) -> (),
	store: (key: string, value: Data) -> (),
	stored: (key: string) -> Data,
	scores: (board: string) -> { Score },

	-- Each gives what has happened since it was last called.
	published: () -> { TestMessage },
	told: () -> { { player: string, name: string, data: Data } },
	departures: () -> { Departure },
	party_calls: () -> { { player: string, action: PartyAction, target: string? } },
	printed: () -> { string },
	-- The script's errors. Any that are left fail the test.
	errors: () -> { string },
}
