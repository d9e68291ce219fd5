--!strict
-- The camp, where heroes arrive and choose a class. Nothing in it is hostile.

local gear = require("./gear")
local screen = require("./screen")
local state = require("./state")

local function taught_by(kind: string): string?
	local monster = pincer.game.monsters[kind]
	return monster and monster.data and monster.data.teaches
end

pincer.on.join(function(event)
	gear.outfit(event.hero)
	screen.show_hero(event.hero)
	local detail = if state.run()
		then "A party is fighting below. Join it!"
		else "Walk into the portal to begin."
	pincer.send(event.hero, "banner", { text = "The camp", detail = detail })
end)

pincer.on.spawn(function(event)
	local class = taught_by(event.kind)
	if class then
		pincer.set_field(event.entity, "label", class:sub(1, 1):upper() .. class:sub(2))
		pincer.set_field(event.entity, "prompt", `Become a {class}`)
	elseif event.kind == "smith" then
		pincer.set_field(event.entity, "label", "Smith")
		pincer.set_field(event.entity, "prompt", "Trade")
	end
end)

pincer.on.interact(function(event)
	local class = taught_by(event.kind)
	if class then
		gear.outfit(event.hero, class)
		screen.toast(event.hero, `You are now a {class}.`)
	end
end)

pincer.on.message("close", function(event)
	if not state.member(event.hero) then
		screen.menu(event.hero, nil)
	end
end)

return {}
