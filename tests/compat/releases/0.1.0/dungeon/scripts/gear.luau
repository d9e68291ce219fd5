--!strict
-- The smith, who turns coins into gear that a character keeps for good.

local screen = require("./screen")
local state = require("./state")
local stats = require("./stats")

type Ware = { name: string, detail: string, wear: (hero: Id, rank: number) -> () }

local MOST_RANKS = 5

local WARES: { Ware } = {
	{
		name = "Armour",
		detail = "+10 health",
		wear = function(hero, rank)
			stats.add_health(hero, 10 * rank)
		end,
	},
	{
		name = "Whetstone",
		detail = "+8% damage",
		wear = function(hero, rank)
			stats.scale_abilities(hero, "damage", 1 + 0.08 * rank)
		end,
	},
	{
		name = "Boots",
		detail = "+3% speed",
		wear = function(hero, rank)
			stats.scale_speed(hero, 1 + 0.03 * rank)
		end,
	},
}

local function price(rank: number): number
	return 20 * rank * rank
end

local gear = {}

-- Makes a hero a fresh one of its class, or of another, in the gear that it owns.
function gear.outfit(hero: Id, class: string?)
	pincer.set(hero, { class = class or assert(pincer.get(hero)).class or "hero" })
	for _, ware in WARES do
		local rank = state.save(hero).gear[ware.name]
		if rank then
			ware.wear(hero, rank)
		end
	end
	pincer.set(hero, { health = assert(pincer.get(hero)).max_health })
end

local function show_wares(hero: Id)
	local save = state.save(hero)
	local options: { screen.Option } = {}
	for index, ware in WARES do
		local rank = (save.gear[ware.name] or 0) + 1
		local sold_out = rank > MOST_RANKS
		options[index] = {
			label = `{ware.name} {math.min(rank, MOST_RANKS)}`,
			detail = if sold_out
				then "The best there is"
				else `{ware.detail}, for {price(rank)} coins`,
			request = "buy",
			data = index,
			disabled = sold_out,
		}
	end
	table.insert(options, { label = "Leave", message = "close" })
	local text = "What you buy is yours for good."
	screen.menu(hero, { title = "The smith", text = text, options = options })
end

pincer.on.interact("smith", function(event)
	show_wares(event.hero)
end)

pincer.on.leave_zone("forge", function(event)
	if not state.member(event.hero) then
		screen.menu(event.hero, nil)
	end
end)

pincer.on.request("buy", function(event)
	local ware = if type(event.data) == "number" then WARES[event.data] else nil
	if not ware or state.member(event.hero) then
		event.error = "That is not for sale here."
		return
	end
	local save = state.save(event.hero)
	local rank = (save.gear[ware.name] or 0) + 1
	if rank > MOST_RANKS then
		event.error = "You have the best there is."
	elseif save.coins < price(rank) then
		event.error = `You need {price(rank) - save.coins} more coins.`
	else
		save.coins -= price(rank)
		save.gear[ware.name] = rank
		gear.outfit(event.hero)
		screen.show_hero(event.hero)
		show_wares(event.hero)
		event.reply = { text = `{ware.name} {rank} is yours.` }
	end
end)

return gear
