-- Puts something in each table of the database, and reads it back.

pincer.on.request("keep", function(event)
	local saved = pincer.saved(event.hero)
	saved.gold, saved.luck, saved.cursed = 2 ^ 40, 0.1, false
	saved.bag = { "rope", { name = "it's a \"key\" \\ \0 ☃" } }
	saved.by_level = { [3] = "moss", ["#3"] = "not a number" }
	pincer.store.set("motto \\ \0", { words = { "naïve", "☃" } })
	pincer.store.add("visits", 41)
	pincer.store.submit("fastest", event.hero, -1500)
	event.defer = true
	pincer.store.top("fastest", 1, "kept", event.request)
end)

pincer.on.store("kept", function(event)
	pincer.reply(event.data, nil, event.error)
end)

pincer.on.request("recall", function(event)
	local saved, hero = pincer.saved(event.hero), pincer.get(event.hero)
	event.reply = {
		hero = { class = hero.class, map = hero.map, x = hero.x, y = hero.y },
		saved = { gold = saved.gold, luck = saved.luck, cursed = saved.cursed, bag = saved.bag },
		by_level = saved.by_level and { saved.by_level[3], saved.by_level["#3"] },
	}
end)

pincer.on.request("value", function(event)
	event.defer = true
	pincer.store.get(event.data, "recalled", event.request)
end)

pincer.on.request("scores", function(event)
	event.defer = true
	pincer.store.top(event.data, 10, "recalled", event.request)
end)

pincer.on.store("recalled", function(event)
	pincer.reply(event.data, event.value or event.scores, event.error)
end)

-- Puts something in each part of a room's image, and reads it back.

local function hear(event)
	pincer.state.heard = pincer.state.heard or {}
	table.insert(pincer.state.heard, event.name)
	pincer.send_all("heard", event.data)
end

pincer.on.http(hear)
pincer.on.topic("news", hear)
pincer.on.tell(hear)

pincer.on.mail("gems", function(event)
	local saved = pincer.saved(event.hero)
	saved.gems = (saved.gems or 0) + event.data.count
	hear(event)
end)

pincer.on.queue(function(event)
	event.rating = 1200.5
end)

pincer.on.request("furnish", function()
	local statue = pincer.spawn("statue", { at = { 10.5, 1.5 } })
	pincer.damage(statue, 7)
	pincer.set_field(statue, "label", "☃")
	pincer.spawn("gem", { at = { 10.5, 6.5 } })
	pincer.state.alarm = pincer.after(3600, "alarm")
	pincer.http("peer", { topic = "ping" }, "pong")
end)

pincer.on.request("spend", function(event)
	pincer.saved(event.hero).gems -= 2
	pincer.state.spent = 2
	pincer.store.add("visits", 1000)
	pincer.mail(event.data, "gems", { count = 2 })
end)

pincer.on.request("survey", function(event)
	local entities = {}
	for _, id in pincer.find({}) do
		local it = pincer.get(id)
		local label = pincer.field(id, "label")
		table.insert(entities, { id = id, kind = it.kind, x = it.x, y = it.y, health = it.health, label = label })
	end
	local state = pincer.state
	event.reply = {
		entities = entities,
		gems = pincer.saved(event.hero).gems,
		heard = state.heard,
		spent = state.spent,
		had_alarm = state.alarm and pincer.cancel(state.alarm),
	}
end)
