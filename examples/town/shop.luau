-- The shopkeeper sells things that last: what a character owns is given back at each join.

local purse = require("./purse")

type Ware = { id: string, label: string, price: number, give: (hero: number) -> () }

local state = pincer.state
-- Each hero's dog, by the hero's id.
state.dogs = state.dogs or {}

local function call_dog(hero: number)
	local dog = pincer.spawn("dog", { near = hero })
	state.dogs[hero] = dog
	if dog then
		pincer.follow(dog, hero)
		pincer.set_field(dog, "label", `{assert(pincer.player(hero)).name}'s dog`)
	end
end

local WARES: { Ware } = {
	{ id = "dog", label = "A dog", price = 8, give = call_dog },
	{
		id = "boots",
		label = "Swift boots",
		price = 15,
		give = function(hero)
			pincer.set(hero, { speed = 6.5 })
		end,
	},
}

local function show_wares(hero: number)
	local owned = pincer.saved(hero).owned
	local options: { any } = {}
	for _, ware in WARES do
		table.insert(options, {
			label = ware.label,
			detail = if owned[ware.id] then "Yours" else `{ware.price} coins`,
			disabled = owned[ware.id],
			request = "buy",
			data = ware.id,
		})
	end
	table.insert(options, { label = "Goodbye", message = "close" })
	pincer.set_field(hero, "menu", { title = "Marta's shop", options = options }, "owner")
end

pincer.on.spawn("shopkeeper", function(event)
	pincer.set(event.entity, { name = "Marta" })
	pincer.set_field(event.entity, "prompt", "Shop")
end)

pincer.on.interact("shopkeeper", function(event)
	show_wares(event.hero)
end)

pincer.on.message("close", function(event)
	pincer.set_field(event.hero, "menu", nil, "owner")
end)

pincer.on.request("buy", function(event)
	local hero, owned = event.hero, pincer.saved(event.hero).owned
	if #pincer.find({ near = hero, radius = 4, kind = "shopkeeper" }) == 0 then
		event.error = "You are too far from the shop."
		return
	end
	for _, ware in WARES do
		if ware.id == event.data and not owned[ware.id] and purse.change(hero, -ware.price) then
			owned[ware.id] = true
			ware.give(hero)
			show_wares(hero)
			event.reply = { text = "A fine choice." }
			return
		end
	end
	event.error = "You cannot buy that."
end)

pincer.on.join(function(event)
	local saved = pincer.saved(event.hero)
	saved.owned = saved.owned or {}
	for _, ware in WARES do
		if saved.owned[ware.id] then
			ware.give(event.hero)
		end
	end
end)

pincer.on.leave(function(event)
	if state.dogs[event.hero] then
		pincer.remove(state.dogs[event.hero])
		state.dogs[event.hero] = nil
	end
end)

pincer.on.before_hit("dog", function(event)
	event.cancel = true
end)

return nil
