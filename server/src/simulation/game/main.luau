-- Every coin has a serial number, and lies on the ground or in one saved purse.

local function purse(hero: number): { string }
	local saved = pincer.saved(hero)
	saved.coins = saved.coins or {}
	return saved.coins
end

local function mint(entity: number): string
	return `{pincer.room().code}/{entity}`
end

local function pocket(hero: number, coin: string)
	table.insert(purse(hero), coin)
	pincer.set_field(hero, "coins", #purse(hero), "owner")
end

pincer.on.start(function()
	pincer.state.dropped = {}
	pincer.state.count = 0
	pincer.every(0.2, "count")
end)

-- Clients check that they miss none of these.
pincer.on.timer("count", function()
	pincer.state.count += 1
	pincer.send_all("count", pincer.state.count)
	pincer.set_room_field("heroes", #pincer.heroes())
end)

pincer.on.join(function(event)
	if event.new then
		pocket(event.hero, mint(event.hero))
	end
end)

pincer.on.pickup("coin", function(event)
	pocket(event.hero, pincer.state.dropped[event.item] or mint(event.item))
	pincer.store.add("pickups", 1, "tallied")
end)

pincer.on.store("tallied", function(event)
	pincer.set_room_field("pickups", event.value)
end)

pincer.on.hit(function(event)
	pincer.set_field(event.target, "wound", event.damage)
end)

pincer.on.message("give", function(event)
	local heroes = pincer.heroes()
	local coin = table.remove(purse(event.hero), 1)
	if coin then
		pocket(heroes[pincer.random(#heroes)], coin)
	end
end)

pincer.on.message("drop", function(event)
	local coin = table.remove(purse(event.hero), 1)
	local item = coin and pincer.spawn("coin", { near = event.hero, radius = 2 })
	if item then
		pincer.state.dropped[item] = coin
	end
end)

pincer.on.message("travel", function(event)
	pincer.send_party({ event.hero }, "town", { public = true })
end)

pincer.on.message("party", function()
	pincer.send_party(pincer.heroes(), "town")
end)

pincer.on.message("lock", function()
	pincer.lock(not pincer.room().locked)
end)

pincer.on.message("pause", function()
	pincer.pause(true)
end)

pincer.on.chat(function()
	pincer.pause(false)
end)

pincer.on.message("quit", function(event)
	pincer.kick(event.hero)
end)

pincer.on.message("close", function()
	pincer.close()
end)
