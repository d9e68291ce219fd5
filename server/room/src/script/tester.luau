-- A test's `server` and its players, made of the actions in `testing/action.rs`.

type Action = { [string]: any }

-- How long a walk, a request or a wait may take.
local PATIENCE = 60
-- A hero that moves farther than this in a tick has not walked.
local LONGEST_STEP = 3
-- In the year 2286. A later date is likely to be in milliseconds.
local LAST_DATE = 1e10

-- With `is_kept`, tables go both ways as a script's own data does, and not as a client's.
return function(act: (action: Action, is_kept: boolean?) -> any, tick_rate: number, guard: (any, string, any?) -> any): typeof(server)
	local endpoints: { [string]: { answer: (body: any) -> ...any, delay: number } } = {}

	local seats: { [any]: number } = {}

	local function with(options: any, fields: Action): Action
		if options ~= nil and type(options) ~= "table" then
			error(`expected a table of options, not a {type(options)}`, 0)
		end
		local action = table.clone(options or {})
		for key, value in fields do
			action[key] = value
		end
		return action
	end

	-- A name in its place would reach nobody.
	local function player_id(id: any): string
		if type(id) ~= "string" or not string.find(id, ":", 1, true) then
			error(`expected a player's id, such as "user:ada", not {id}`, 0)
		end
		return id
	end

	local function ticks(seconds: number): number
		if type(seconds) ~= "number" or not (seconds >= 0 and seconds < 1e7) then
			error(`expected a number of seconds, not {seconds}`, 0)
		end
		-- Not -0, which is no count.
		return math.abs(math.ceil(seconds * tick_rate - 1e-6))
	end

	-- The room stops early for each call to an endpoint, since only the test can answer it.
	local function run(count: number)
		repeat
			local outcome = act({ action = "advance", ticks = count })
			count = outcome.left
			for _, call in outcome.calls do
				local endpoint = endpoints[call.endpoint]
				if not endpoint then
					error(`the script calls the endpoint "{call.endpoint}": give it one with server.endpoint`, 0)
				end
				local body, status = endpoint.answer(call.body)
				act({ action = "answer", ticket = call.ticket, body = body, status = status, delay = endpoint.delay })
			end
		until count == 0
	end

	local function advance_until(condition: () -> any, seconds: number?): number
		local most = ticks(seconds or PATIENCE)
		for tick = 0, most do
			if condition() then
				return tick / tick_rate
			end
			run(math.min(most - tick, 1))
		end
		error(`it did not happen within {seconds or PATIENCE} seconds`, 0)
	end

	local function play(seat: number, id: string): TestPlayer
		local function ask(name: string, fields: any, is_kept: boolean?): any
			return act(with(fields, { action = name, seat = seat }), is_kept)
		end
		local function does(name: string, fields: any)
			ask(name, fields)
			run(1)
		end
		local function input(controls: any, seconds: number?)
			for _ = 1, if seconds then ticks(seconds) else 1 do
				does("input", controls)
			end
		end
		local function steer(goal: Point | Id, within: number?): any
			local place = ask("steer", { goal = goal, within = within })
			run(if place then 1 else 0)
			return place
		end

		local player = {
			id = id,
			input = input,
			walk = function(direction: Point, seconds: number?)
				input({ move = direction }, seconds)
			end,
			walk_to = function(goal: Point | Id, within: number?)
				if type(goal) == "number" and not pincer.get(goal) then
					error(`there is no entity {goal} to walk to`, 0)
				end
				for _ = 1, ticks(PATIENCE) do
					local from, to = steer(goal, within), ask("locate", nil)
					if not (from and to) or from.map ~= to.map or (to.x - from.x) ^ 2 + (to.y - from.y) ^ 2 > LONGEST_STEP ^ 2 then
						return
					end
				end
				local at = ask("locate", nil)
				error(string.format("%s has not got there in %d seconds, and is at { %.2f, %.2f }", id, PATIENCE, at.x, at.y), 0)
			end,
			step_toward = function(goal: Point | Id, within: number?): boolean
				local has_arrived = steer(goal, within) == nil
				run(if has_arrived then 1 else 0)
				return has_arrived
			end,
			use = function(ability: string, aim: Aim?)
				input(with(aim, { ability = assert(ability, "`use` needs an ability") }))
			end,
			press = function(buttons: number)
				ask("input", { buttons = buttons })
				input(nil)
			end,
			interact = function(target: Id)
				does("interact", { target = target })
			end,
			send = function(name: string, data: Data)
				does("send", { name = name, data = data })
			end,
			request = function(name: string, data: Data): (Data, string?)
				local number, reply = ask("request", { name = name, data = data }), nil :: any
				advance_until(function(): any
					reply = ask("reply", { request = number })
					return reply
				end)
				return reply.data, reply.error
			end,
			chat = function(text: string, to: string?)
				does("chat", { text = text, to = to })
			end,
			queue = function(mode: string): (number?, string?)
				local answer = ask("queue", { mode = mode })
				run(1)
				return answer.rating, answer.refusal
			end,
			sees = function(entity: Id): boolean
				return ask("sees", { entity = entity })
			end,
			saved = function(): Data
				return ask("saved", nil, true)
			end,
		} :: any
		for _, name in { "disconnect", "reconnect", "leave" } do
			player[name] = function()
				does(name, nil)
			end
		end
		for _, name in { "messages", "chats" } do
			player[name] = function(): any
				return ask(name, nil)
			end
		end
		seats[player] = seat
		-- These two change, as at a restart.
		return guard(player, "a player", { hero = ask, gone = ask })
	end

	local api = {
		open = function(options: any)
			act(with(options, { action = "open" }), true)
		end,
		join = function(name: string, options: JoinOptions?): TestPlayer
			local action = with(options, { action = "join", name = name })
			action.id = player_id(action.id or `{if action.guest then "guest" else "user"}:{name}`)
			if action.saved ~= nil then
				act({ action = "save", id = action.id, slot = action.slot, saved = action.saved }, true)
				action.saved = nil
			end
			local player = play(act(action), action.id)
			run(1)
			return player
		end,
		advance = function(seconds: number)
			run(ticks(seconds))
		end,
		advance_until = advance_until,
		restart = function()
			run(0)
			act({ action = "restart" })
			run(1)
		end,
		party = function(players: { TestPlayer })
			local members = {}
			for index, player in players do
				members[index] = assert(seats[player], "a party is a list of players")
			end
			act({ action = "party", seats = members })
			run(1)
		end,
		set_date = function(date: number)
			if type(date) ~= "number" or not (date >= 0 and date < LAST_DATE) then
				error(`expected a date in seconds since 1970, not {date}`, 0)
			end
			act({ action = "set_date", date = date })
		end,
		endpoint = function(name: string, answer: (body: any) -> ...any, delay: number?)
			assert(type(answer) == "function", "an endpoint needs a function that gives its answer")
			endpoints[name] = { answer = answer, delay = delay or 0 }
		end,
		mail = function(player: string, name: string, data: Data, key: string?): boolean
			local is_new = act({ action = "mail", player = player_id(player), name = name, data = data, key = key })
			-- The room hears that there is mail, reads it, and has it taken from the mailbox.
			run(3)
			return is_new
		end,
		mailbox = function(player: string): any
			return act({ action = "mailbox", player = player_id(player) })
		end,
		publish = function(topic: string, data: Data)
			act({ action = "publish", topic = topic, data = data })
			run(1)
		end,
		store = function(key: string, value: Data)
			act({ action = "store", key = key, value = value }, true)
		end,
		stored = function(key: string): Data
			return act({ action = "stored", key = key }, true)
		end,
		scores = function(board: string): any
			return act({ action = "scores", board = board })
		end,
	} :: any
	for _, name in { "published", "told", "departures", "party_calls", "printed", "errors" } do
		api[name] = function(): any
			return act({ action = name }, name == "departures")
		end
	end
	return guard(api, "`server`")
end
