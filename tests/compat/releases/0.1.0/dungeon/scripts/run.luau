--!strict
-- A run: rests and fights by turns, until a victory or a wipe. A room has one at a time, which
-- the first hero through the portal starts and any other may join.

local boss = require("./boss")
local levels = require("./levels")
local party = require("./party")
local revival = require("./revival")
local screen = require("./screen")
local state = require("./state")
local waves = require("./waves")

-- All in seconds.
local BEAT = 0.25
local FIRST_REST, REST, REST_AFTER_FLOOR, ENDING = 3, 5, 10, 5
-- Then the next wave comes anyway, so that hiding from the last monster stalls nobody.
local LONGEST_FIGHT = 90

local WAVE_POINTS = 50
local WAVE_HEALING = 25

local function enter_phase(run: state.Run, phase: "rest" | "fight" | "over", seconds: number)
	run.phase, run.deadline = phase, pincer.time() + seconds
end

local function is_endless(): boolean
	local mode = pincer.game.modes[pincer.room().mode]
	return mode.data ~= nil and mode.data.endless == true
end

local function begin_wave(run: state.Run)
	run.wave += 1
	local wave = waves.get(run.wave)
	if wave.floor ~= run.floor then
		waves.sweep(run)
		run.floor = wave.floor
		for hero in run.party do
			pincer.teleport(hero, party.start_of(run.floor))
		end
	end
	run.packs = {}
	waves.queue(run, wave.packs)
	if wave.boss then
		boss.summon(run)
	end
	enter_phase(run, "fight", LONGEST_FIGHT)
	screen.banner(run, wave.title, wave.hint)
end

local function win_wave(run: state.Run)
	-- Speed pays: up to double for a wave that is over at once.
	local haste = math.max(run.deadline - pincer.time(), 0) / LONGEST_FIGHT
	for hero, member in run.party do
		member.score += WAVE_POINTS * run.wave * (1 + haste)
		revival.raise(hero, member)
		pincer.heal(hero, WAVE_HEALING)
	end
	if run.wave == waves.count and not is_endless() then
		enter_phase(run, "over", ENDING)
		screen.banner(run, "Victory", "The Hollow King is no more.")
	elseif waves.get(run.wave + 1).floor ~= run.floor then
		enter_phase(run, "rest", REST_AFTER_FLOOR)
		pincer.spawn("chest", { map = run.floor, at = party.start_of(run.floor).at })
		screen.banner(run, "The floor is clear", "Open the chest in the middle before you go down.")
	else
		enter_phase(run, "rest", REST)
	end
end

local function finish(run: state.Run)
	waves.sweep(run)
	for hero in run.party do
		party.send_home(run, hero)
	end
	pincer.cancel(run.timer)
	pincer.set_room_field("hud", nil)
	state.set_run(nil)
end

local function show(run: state.Run)
	local wave = math.max(run.wave, 1)
	local rows: { screen.Row } = {
		{ label = "Wave", value = if is_endless() then wave else `{wave} of {waves.count}` },
		if run.phase == "rest"
			then { label = "Next wave in", value = math.ceil(run.deadline - pincer.time()) }
			else { label = "Monsters", value = waves.remaining(run) },
		{
			label = `Level {run.level}`,
			value = math.floor(run.experience),
			max = levels.needed(run),
		},
	}
	pincer.set_room_field("hud", rows)
	for hero in run.party do
		screen.show_hero(hero)
	end
end

pincer.on.timer("beat", function()
	local run = state.run()
	if not run then
		return
	end
	local is_due = pincer.time() >= run.deadline
	if next(run.party) == nil or (run.phase == "over" and is_due) then
		finish(run)
		return
	end
	if run.phase ~= "over" and not revival.tend(run, BEAT) then
		enter_phase(run, "over", ENDING)
		screen.banner(run, "Defeat", "The dungeon keeps its crown, for now.")
	elseif run.phase == "fight" and waves.remaining(run) == 0 then
		win_wave(run)
	elseif is_due and not run.boss then
		begin_wave(run)
	elseif run.phase == "fight" then
		waves.release(run)
	end
	show(run)
end)

local function new_run(): state.Run
	return {
		phase = "rest",
		deadline = pincer.time() + FIRST_REST,
		wave = 0,
		floor = waves.get(1).floor,
		crowd = 1,
		packs = {},
		next_pack = 0,
		level = 1,
		experience = 0,
		bonus_picks = 0,
		party = {},
		timer = pincer.every(BEAT, "beat"),
	}
end

local function descend(hero: Id)
	local run = state.run() or new_run()
	state.set_run(run)
	if run.party[hero] then
		return
	elseif run.phase == "over" then
		pincer.teleport(hero, party.start_of("camp"))
		screen.toast(hero, "The last party is on its way back. Try again in a moment.")
	else
		party.add(run, hero)
	end
end

-- The portal leads to whichever floor the party has reached.
pincer.on.portal("Dungeon", function(event)
	event.cancel = true
	descend(event.hero)
end)

pincer.on.message("again", function(event)
	descend(event.hero)
end)

pincer.on.leave(function(event)
	local run = state.run()
	if run and run.party[event.hero] then
		party.remove(run, event.hero)
	end
end)

return {}
