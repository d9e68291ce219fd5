-- The shopkeeper sells tonics, and things that last: what a character owns is given back at each join.

local purse = require("./purse")

type Ware = { id: string, label: string, icon: string, detail: string, price: number, give: (hero: number) -> () }

local TONIC_PRICE, TONIC_HEALTH = 2, 30
local BAG_SLOTS = 4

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
	{ id = "dog", label = "A dog", icon = "dog", detail = "It follows you, and bites rats.", price = 8, give = call_dog },
	{
		id = "boots",
		label = "Swift boots",
		icon = "dash",
		detail = "You walk faster.",
		price = 15,
		give = function(hero)
			pincer.set(hero, { speed = 6.5 })
		end,
	},
}

local function bag_of(hero: number)
	local saved, items: { any } = pincer.saved(hero), {}
	if saved.tonics then
		local detail = `Drink it for {TONIC_HEALTH} health.`
		items[1] = { label = "Tonic", icon = "potion", count = saved.tonics, detail = detail, request = "drink", action = "Drink" }
	end
	for _, ware in WARES do
		if saved.owned[ware.id] then
			table.insert(items, { label = ware.label, icon = ware.icon, detail = ware.detail })
		end
	end
	return { title = "Your bag", slots = BAG_SLOTS, items = items }
end

local function stock_for(hero: number)
	local owned, items: { any } = pincer.saved(hero).owned, {}
	for _, ware in WARES do
		local item = { label = ware.label, icon = ware.icon, detail = ware.detail, disabled = owned[ware.id] } :: any
		item.price, item.data = if owned[ware.id] then "Yours" else ware.price, ware.id
		table.insert(items, item)
	end
	local detail = `It gives back {TONIC_HEALTH} health.`
	table.insert(items, { label = "Tonic", icon = "potion", detail = detail, price = TONIC_PRICE, data = "tonic" })
	for _, item in items do
		item.request, item.action = "buy", "Buy"
	end
	return { items = items }
end

local function is_at_shop(hero: number): boolean
	return #pincer.find({ near = hero, radius = 4, kind = "shopkeeper" }) > 0
end

-- The bag, and at the shop its wares too.
local function show_wares(hero: number)
	local menu: any = { grids = { bag_of(hero) }, options = { { label = "Close", message = "close" } } }
	if is_at_shop(hero) then
		menu.title = "Marta's shop"
		table.insert(menu.grids, 1, stock_for(hero))
	end
	pincer.set_field(hero, "menu", menu, "owner")
end

pincer.on.spawn("shopkeeper", function(event)
	pincer.set(event.entity, { name = "Marta" })
	pincer.set_field(event.entity, "prompt", "Shop")
end)

pincer.on.interact("shopkeeper", function(event)
	show_wares(event.hero)
end)

pincer.on.buttons(function(event)
	if event.pressed == 1 and pincer.field(event.hero, "menu") then
		pincer.set_field(event.hero, "menu", nil, "owner")
	elseif event.pressed == 1 then
		show_wares(event.hero)
	end
end)

pincer.on.request("drink", function(event)
	local saved, hero = pincer.saved(event.hero), assert(pincer.get(event.hero))
	if not saved.tonics then
		event.error = "You have no tonic."
	elseif not hero.alive or hero.health == hero.max_health then
		event.error = "It would do you no good."
	else
		saved.tonics = if saved.tonics > 1 then saved.tonics - 1 else nil
		show_wares(event.hero)
		pincer.heal(event.hero, TONIC_HEALTH)
	end
end)

pincer.on.message("close", function(event)
	pincer.set_field(event.hero, "menu", nil, "owner")
end)

pincer.on.request("buy", function(event)
	local hero, saved = event.hero, pincer.saved(event.hero)
	local owned = saved.owned
	if not is_at_shop(hero) then
		event.error = "You are too far from the shop."
		return
	end
	if event.data == "tonic" and purse.change(hero, -TONIC_PRICE) then
		saved.tonics = (saved.tonics or 0) + 1
		show_wares(hero)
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
