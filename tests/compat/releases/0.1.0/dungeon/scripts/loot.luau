--!strict
-- Monsters drop what the game file says. Whatever one hero finds, the whole party gets.

local levels = require("./levels")
local screen = require("./screen")
local state = require("./state")

local COIN_POINTS = 5

pincer.on.pickup("coin", function()
	local run = state.run()
	if run then
		for hero, member in run.party do
			state.save(hero).coins += 1
			member.score += COIN_POINTS / run.crowd
		end
	end
end)

-- A potion is left for whoever needs it.
pincer.on.pickup("potion", function(event)
	local hero = pincer.get(event.hero)
	event.cancel = hero ~= nil and hero.health == hero.max_health
end)

pincer.on.spawn("chest", function(event)
	pincer.set_field(event.entity, "prompt", "Open")
end)

pincer.on.pickup("chest", function()
	local run = state.run()
	if run then
		levels.grant_bonus(run)
		screen.banner(run, "Treasure", "An upgrade for everyone.")
	end
end)

return {}
