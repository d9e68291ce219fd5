-- Gives the captured sessions something of every sort to carry.

pincer.on.join(function(event)
	pincer.send(event.hero, "greeting", { name = event.name, class = event.class, data = event.data })
end)

pincer.on.buttons(function(event)
	pincer.send(event.hero, "buttons", event.buttons)
end)

pincer.on.request("where", function(event)
	local hero = pincer.get(event.hero)
	event.reply = { x = hero.x, y = hero.y, facing = hero.facing }
end)

pincer.on.request("buy", function(event)
	event.error = `no {event.data} for sale`
end)

pincer.on.message("dress", function(event)
	local hero, post = event.hero, pincer.find({ kind = "post" })[1]
	pincer.set(post, { name = event.data.name, team = "monsters", max_health = 500 })
	pincer.set_field(post, "rank", 2)
	pincer.set_field(hero, "gold", 7, "owner")
	pincer.set_room_field("wave", 2)
	pincer.set_ability(hero, "hex", { damage = 9 })
	pincer.damage(hero, 10, post)
	pincer.heal(hero, 5, hero)
	pincer.damage(pincer.spawn("dog", { at = { 8.5, 6.5 } }), 1000, hero)
	pincer.spawn("coin", { near = hero })
end)

pincer.on.message("descend", function(event)
	pincer.teleport(event.hero, { map = "cellar", at = { 1.5, 2.5 } })
end)

pincer.on.message("pause", function(event)
	pincer.pause(event.data)
end)

pincer.on.message("go home", function(event)
	pincer.kick(event.hero, "the show is over")
end)
