local function show(hero: number)
	local saved = pincer.saved(hero)
	local pears = { label = "<i>Pear</i>", icon = "potion", count = saved.pears, detail = "<i>Ripe</i>" }
	local wares: { any } = {
		{ label = "Gem", icon = "gem", price = 5, detail = "Shiny", request = "buy", action = "Buy" },
		{ label = "Crown", icon = "no such icon", detail = "Sold out", request = "buy", disabled = true },
	}
	local menu: { [string]: any } = { title = "Wares" }
	if saved.browses then
		menu.grids = { { title = "For sale", items = wares }, { title = "Bag", slots = 12, items = { pears } } }
	else
		menu.options = {
			{ label = "Pear", detail = "Sweet, and quite filling", request = "buy" },
			{ label = `Upgrade {saved.upgrades + 1}`, message = "upgrade", data = saved.upgrades },
			{ label = "Moon", detail = "Far away, and rather dear", request = "beg" },
			{ label = "Browse", detail = "All that there is to see", message = "browse" },
		}
		for shelf = 1, 8 do
			table.insert(menu.options, { label = `Shelf {shelf}`, detail = "Empty", request = "beg" })
		end
	end
	pincer.set_field(hero, "menu", menu, "owner")
end

local function count(hero: number, what: string, more: number)
	local saved = pincer.saved(hero)
	saved[what] += more
	local rows = {}
	for _, name in { "talks", "pears", "upgrades" } do
		table.insert(rows, { label = name, value = saved[name] })
	end
	pincer.set_field(hero, "hud", rows, "owner")
	if more > 0 then
		show(hero)
	end
end

pincer.on.join(function(event)
	local saved = pincer.saved(event.hero)
	saved.talks, saved.pears, saved.upgrades = saved.talks or 0, saved.pears or 0, saved.upgrades or 0
	count(event.hero, "talks", 0)
end)

pincer.on.spawn("trader", function(event)
	pincer.set_field(event.entity, "prompt", "Haggle with the trader")
	pincer.set_field(event.entity, "boss", true)
	pincer.set_room_field("board", { rows = { { name = "bo", value = 9 }, { name = "cy", value = 2 } } })
end)

pincer.on.interact("trader", function(event)
	count(event.hero, "talks", 1)
end)

pincer.on.request("buy", function(event)
	count(event.hero, "pears", 1)
	event.reply = { text = "Sold" }
end)

pincer.on.request("beg", function(event)
	event.error = "Not for sale"
end)

pincer.on.message("upgrade", function(event)
	count(event.hero, "upgrades", 1)
end)

pincer.on.message("browse", function(event)
	pincer.saved(event.hero).browses = true
	show(event.hero)
end)

pincer.on.buttons(function(event)
	if event.pressed == 1 then
		pincer.send_party({ event.hero }, "night")
	end
end)
