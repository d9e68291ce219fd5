pincer.on.join(function(event)
	pincer.send(event.hero, "hello", event.data)
	pincer.set_room_field("last", event.name)
end)

pincer.on.pickup(function(event)
	pincer.set_field(event.hero, "gold", 1, "owner")
	pincer.set_field(event.hero, "title", "rich")
end)

pincer.on.request("upgrade", function(event)
	if pincer.field(event.hero, "gold") ~= 1 then
		event.error = "You have no gold."
		return
	end
	pincer.set_field(event.hero, "gold", 0, "owner")
	pincer.set_ability(event.hero, "spark", { count = 3, spread = 30 })
	event.reply = { bought = event.data }
end)

pincer.on.message("raid", function(event)
	pincer.send_party({ event.hero }, "raid")
end)

pincer.on.request("visit", function(event)
	local saved = pincer.saved(event.hero)
	saved.visits = (saved.visits or 0) + 1
	event.reply = saved.visits
end)
