local MENU = {
	title = "<i>Wares</i>",
	options = {
		{ label = "<i>Pear</i>", request = "buy", data = "pear" },
		{ label = "Moon", request = "buy", data = "moon" },
		{ label = "Nonsense", message = "garble" },
		{ label = "Leave", message = "close" },
	},
}

pincer.on.spawn("trader", function(event)
	pincer.set_field(event.entity, "label", "<i>Trader</i>")
	pincer.set_field(event.entity, "prompt", "<i>Haggle</i>")
	pincer.set_field(event.entity, "boss", true)
	pincer.set_room_field("hud", { { label = "<i>Stock</i>", value = 3, max = 4 } })
	pincer.set_room_field("board", { title = "Takings", rows = { { name = "<i>bo</i>", value = 9 } } })
end)

pincer.on.interact("trader", function(event)
	pincer.set_field(event.hero, "menu", MENU, "owner")
end)

pincer.on.request("buy", function(event)
	if event.data == "pear" then
		event.reply = { text = "<i>Sold</i>" }
	else
		event.error = "<i>Not for sale</i>"
	end
end)

pincer.on.message("close", function(event)
	pincer.set_field(event.hero, "menu", nil, "owner")
end)

pincer.on.message("garble", function(event)
	pincer.set_field(event.hero, "menu", { title = {}, options = "none" }, "owner")
	pincer.set_field(event.hero, "label", { 1, 2 })
	pincer.set_room_field("hud", { 1, { label = { a = 1 }, max = "x" }, { label = "Garbled" } })
	pincer.set_room_field("board", 7)
	pincer.send(event.hero, "banner", nil)
	pincer.send(event.hero, "toast", { text = { {} } })
end)

pincer.on.buttons(function(event)
	if event.pressed == 1 then
		pincer.send(event.hero, "banner", { text = "<i>Dong</i>" })
	end
end)
