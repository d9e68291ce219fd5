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
