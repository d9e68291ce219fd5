-- Keeps saves, the store, messages and the opening and closing of rooms busy.

-- Enough to fill the buffers of a client that stalls, so that it is skipped and then dropped.
local BULLETIN = string.rep("x", 8000)

pincer.on.start(function()
	pincer.every(0.5, "bulletin")
	pincer.every(pincer.random(20, 60), "move_on")
end)

pincer.on.timer("bulletin", function()
	pincer.send_all("bulletin", BULLETIN)
end)

-- Locked and empty, the room closes.
pincer.on.timer("move_on", function()
	pincer.lock(true)
	pincer.store.add("runs", 1)
	local heroes = pincer.heroes()
	if #heroes > 0 then
		pincer.send_party(heroes, "run", { public = true })
	end
end)

pincer.on.death("grunt", function(event)
	if pincer.random(4) == 1 then
		pincer.spawn("coin", { near = event.target })
	end
end)

pincer.on.pickup("coin", function(event)
	local saved = pincer.saved(event.hero)
	saved.coins = (saved.coins or 0) + 1
	pincer.set_field(event.hero, "coins", saved.coins)
end)
