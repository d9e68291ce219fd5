-- The game's rules. pincer.d.luau lists every hook and call.

local function show_gold(hero: number)
	local gold = pincer.saved(hero).gold or 0
	pincer.set_field(hero, "hud", { { label = "Gold", value = gold } }, "owner")
end

pincer.on.join(function(event)
	show_gold(event.hero)
	pincer.send(event.hero, "banner", { text = `Welcome, {event.name}`, detail = "Wolves carry gold." })
end)

-- What is in `pincer.saved` is still there when the player comes back.
pincer.on.pickup(function(event)
	local worth = pincer.game.items[event.kind].data.worth
	if worth then
		local saved = pincer.saved(event.hero)
		saved.gold = (saved.gold or 0) + worth
		show_gold(event.hero)
	end
end)

-- The map gives the well its name, and a `heal` property.
pincer.on.enter_zone("well", function(event)
	pincer.heal(event.hero, event.data.heal)
	pincer.send(event.hero, "toast", { text = "The water heals you." })
end)
