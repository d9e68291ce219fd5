-- Coins, which are saved with the character.

local STARTING_COINS = 10

local purse = {}

-- Adds coins, or with a negative amount takes them. It fails if the hero has too few.
function purse.change(hero: number, amount: number): boolean
	local saved = pincer.saved(hero)
	if saved.coins + amount < 0 then
		return false
	end
	saved.coins += amount
	local rows = { { label = "Coins", value = saved.coins }, { label = "Duels won", value = saved.wins or 0 } }
	pincer.set_field(hero, "hud", rows, "owner")
	return true
end

pincer.on.join(function(event)
	local saved = pincer.saved(event.hero)
	saved.coins = saved.coins or STARTING_COINS
	purse.change(event.hero, 0)
end)

pincer.on.pickup("coin", function(event)
	purse.change(event.hero, 1)
end)

-- Both purses change in one hook, so they are saved together.
local function give(giver: number, name: string, amount: number): string
	for _, hero in pincer.find({ near = giver, radius = 5, type = "hero" }) do
		if assert(pincer.player(hero)).name == name then
			if not purse.change(giver, -amount) then
				return "You have too few coins."
			end
			purse.change(hero, amount)
			pincer.send(hero, "toast", { text = `{assert(pincer.player(giver)).name} gave you {amount} coins.` })
			return `You gave {amount} coins.`
		end
	end
	return "Nobody near has that name."
end

pincer.on.chat(function(event)
	local name, amount = string.match(event.text, "^/give (.+) (%d+)$")
	if name then
		event.cancel = true
		pincer.send(event.hero, "toast", { text = give(event.hero, name, tonumber(amount) :: number) })
	end
end)

return purse
