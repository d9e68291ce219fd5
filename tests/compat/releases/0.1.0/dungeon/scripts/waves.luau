--!strict
-- Who comes in each wave, and from where.

local state = require("./state")

type Wave = { floor: string, title: string, hint: string, packs: { state.Pack }, boss: boolean? }

local MOST_ALIVE = 80
local MOST_CROWD = 6
local SECONDS_BETWEEN_PACKS = 2.5
-- No pack comes out of a lair while a hero is this near, if another is free.
local LAIR_CLEARANCE = 8

local function pack(count: number, kind: string): state.Pack
	return { count = count, kind = kind }
end

-- As a lone hero meets them.
local WAVES: { Wave } = {
	{
		floor = "cloister",
		title = "Wolves",
		hint = "They close a ring before they bite. Keep moving.",
		packs = { pack(6, "wolf"), pack(4, "wolf") },
	},
	{
		floor = "cloister",
		title = "Slimes",
		hint = "Watch their shadows.",
		packs = { pack(7, "slime"), pack(5, "slime"), pack(7, "wolf") },
	},
	{
		floor = "cloister",
		title = "Hunters",
		hint = "They come from both sides.",
		packs = { pack(8, "hunter"), pack(4, "wolf"), pack(4, "hunter") },
	},
	{
		floor = "caves",
		title = "Archers",
		hint = "They aim at where you will be. Turn, or take cover.",
		packs = { pack(2, "ooze"), pack(3, "archer"), pack(5, "wolf"), pack(2, "archer") },
	},
	{
		floor = "caves",
		title = "The brute",
		hint = "Step out of the red before it fills.",
		packs = { pack(1, "brute"), pack(6, "hunter"), pack(3, "archer"), pack(2, "ooze") },
	},
	{
		floor = "caves",
		title = "The great pack",
		hint = "Shamans heal the rest. Take them first.",
		packs = { pack(8, "wolf"), pack(2, "shaman"), pack(8, "wolf"), pack(6, "hunter") },
	},
	{
		floor = "throne",
		title = "The king's guard",
		hint = "One more, and he will come himself.",
		packs = {
			pack(2, "brute"),
			pack(8, "hunter"),
			pack(4, "archer"),
			pack(2, "shaman"),
			pack(8, "wolf"),
		},
	},
	{
		floor = "throne",
		title = "The Hollow King",
		hint = "Nothing staggers him.",
		packs = {},
		boss = true,
	},
}

local waves = { count = #WAVES }

-- Past the last wave they begin again.
function waves.get(number: number): Wave
	return WAVES[(number - 1) % #WAVES + 1]
end

-- How often the party has beaten the king.
function waves.laps(run: state.Run): number
	return (run.wave - 1) // #WAVES
end

-- How many times a lone hero's work the party should get.
function waves.strength(run: state.Run): number
	return 1 + 0.7 * math.max(#pincer.heroes(run.floor) - 1, 0)
end

function waves.monsters(run: state.Run): { Id }
	return pincer.find({ map = run.floor, type = "monster", team = "monsters" })
end

function waves.remaining(run: state.Run): number
	local count = #waves.monsters(run)
	for _, waiting in run.packs do
		count += waiting.count
	end
	return count
end

-- A larger party meets more packs. Past `MOST_CROWD` times as many, it meets tougher ones.
function waves.queue(run: state.Run, packs: { state.Pack })
	run.crowd = math.min(waves.strength(run), MOST_CROWD)
	for round = 1, math.ceil(run.crowd) do
		local share = math.min(run.crowd - round + 1, 1)
		for _, each in packs do
			table.insert(run.packs, pack(math.round(each.count * share), each.kind))
		end
	end
end

-- `toughness` multiplies its health. It hears the whole floor, so it comes at once.
function waves.spawn(run: state.Run, kind: string, place: Place, toughness: number?): Id?
	local id = pincer.spawn(kind, place)
	local monster = id and pincer.get(id)
	if id and monster then
		local growth = (1 + 0.08 * (run.wave - 1)) * 1.5 ^ waves.laps(run)
		local factor = growth * (toughness or math.max(waves.strength(run) / MOST_CROWD, 1))
		local health = math.min(math.round(monster.max_health * factor), 1_000_000)
		pincer.set(id, { max_health = health, health = health, hearing = 80 })
	end
	return id
end

local function choose_lair(floor: string): Zone
	local all, free = {}, {}
	for _, zone in pincer.zones(floor) do
		if zone.data and zone.data.lair then
			local at = { zone.area[1], zone.area[2] }
			local near: Search = { map = floor, at = at, radius = LAIR_CLEARANCE, type = "hero" }
			table.insert(all, zone)
			if #pincer.find(near) == 0 then
				table.insert(free, zone)
			end
		end
	end
	local lairs = if #free > 0 then free else all
	return lairs[pincer.random(#lairs)]
end

-- Lets the next pack out, if it is due and there is room for it.
function waves.release(run: state.Run)
	local due = run.packs[1]
	local has_room = due and #waves.monsters(run) + due.count <= MOST_ALIVE
	if not has_room or pincer.time() < run.next_pack then
		return
	end
	table.remove(run.packs, 1)
	run.next_pack = pincer.time() + SECONDS_BETWEEN_PACKS / run.crowd
	local lair = choose_lair(run.floor)
	for _ = 1, due.count do
		waves.spawn(run, due.kind, { map = run.floor, area = lair.area })
	end
end

-- Takes away every monster, and every item that lies on the floor.
function waves.sweep(run: state.Run)
	run.packs = {}
	for _, id in waves.monsters(run) do
		pincer.remove(id)
	end
	for _, id in pincer.find({ map = run.floor, type = "item" }) do
		pincer.remove(id)
	end
end

return waves
