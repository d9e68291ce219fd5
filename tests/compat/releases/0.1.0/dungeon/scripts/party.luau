--!strict
-- Heroes coming into a run, and going out of it.

local gear = require("./gear")
local levels = require("./levels")
local revival = require("./revival")
local scores = require("./scores")
local screen = require("./screen")
local state = require("./state")

local party = {}

function party.start_of(map: string): Place
	return { map = map, at = pincer.game.maps[map].data.start, radius = 1.5 }
end

function party.add(run: state.Run, hero: Id)
	local member: state.Member = { score = 0, ranks = {}, picks = 0, hounds = {}, revival = 0 }
	run.party[hero] = member
	pincer.set(hero, { respawn = false })
	pincer.teleport(hero, party.start_of(run.floor))
	levels.catch_up(run, hero, member)
end

-- Returns its score, and whether that is its best.
function party.remove(run: state.Run, hero: Id): (number, boolean)
	local member = run.party[hero]
	run.party[hero] = nil
	for _, hound in member.hounds do
		pincer.remove(hound)
	end
	local score = math.floor(member.score)
	return score, scores.record(hero, score)
end

function party.send_home(run: state.Run, hero: Id)
	revival.raise(hero, run.party[hero])
	local score, is_best = party.remove(run, hero)
	pincer.teleport(hero, party.start_of("camp"))
	gear.outfit(hero)
	screen.show_hero(hero)
	screen.menu(hero, {
		title = if is_best then `A new best: {score}` else `You scored {score}`,
		text = `Wave {run.wave}, level {run.level}. The smith has a use for your coins.`,
		options = {
			{ label = "Go down again", message = "again" },
			{ label = "Stay in the camp", message = "close" },
		},
	})
end

return party
