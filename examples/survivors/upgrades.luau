-- Gems fill the party's bar. At each level the game pauses until everyone has chosen an upgrade.

type Upgrade = { label: string, detail: string, apply: (hero: number) -> () }

local function scale(hero: number, ability: string, key: string, factor: number)
	local numbers: any = pincer.ability(hero, ability)
	pincer.set_ability(hero, ability, { [key] = math.min(numbers[key] * factor, 1000) } :: any)
end

local UPGRADES: { Upgrade } = {
	{
		label = "Twin sparks",
		detail = "One more bolt",
		apply = function(hero)
			local count = math.min((pincer.ability(hero, "spark") :: any).count + 1, 9)
			pincer.set_ability(hero, "spark", { count = count, spread = 8 * count })
		end,
	},
	{
		label = "Quick hands",
		detail = "Shoot a quarter faster",
		apply = function(hero)
			scale(hero, "spark", "cooldown", 0.8)
		end,
	},
	{
		label = "Halo",
		detail = "Burn all who come near, a little farther each time",
		apply = function(hero)
			pincer.set(hero, { abilities = { "spark", "halo" } })
			scale(hero, "halo", "range", 1.2)
		end,
	},
	{
		label = "Stout heart",
		detail = "25 more health, and all of it back",
		apply = function(hero)
			local health = assert(pincer.get(hero)).max_health + 25
			pincer.set(hero, { max_health = health, health = health })
		end,
	},
}
local CHOICES = 3

local state = pincer.state
state.level, state.gems = state.level or 1, state.gems or 0

local function offer(hero: number)
	local options = {}
	for index, upgrade in UPGRADES do
		table.insert(options, { label = upgrade.label, detail = upgrade.detail, message = "choose", data = index })
	end
	while #options > CHOICES do
		table.remove(options, pincer.random(#options))
	end
	pincer.set_field(hero, "menu", { title = `Level {state.level}`, options = options }, "owner")
end

-- Takes a hero's menu away, and goes on if it was the last.
local function settle(hero: number)
	pincer.set_field(hero, "menu", nil, "owner")
	for _, other in pincer.heroes() do
		if pincer.field(other, "menu") and not assert(pincer.player(other)).away then
			return
		end
	end
	pincer.pause(false)
end

pincer.on.pickup("gem", function()
	state.gems += 1
	local needed = 5 * state.level
	if state.gems >= needed then
		state.gems, state.level = 0, state.level + 1
		pincer.pause(true)
		for _, hero in pincer.heroes() do
			offer(hero)
		end
	end
	for _, hero in pincer.heroes() do
		local bar = { label = `Level {state.level}`, value = state.gems, max = 5 * state.level }
		pincer.set_field(hero, "hud", { bar }, "owner")
	end
end)

pincer.on.message("choose", function(event)
	local menu = pincer.field(event.hero, "menu")
	-- A client can send anything, so only what was offered counts.
	for _, option in (if menu then menu.options else {}) do
		if option.data == event.data then
			UPGRADES[option.data].apply(event.hero)
			settle(event.hero)
		end
	end
end)

for _, hook in { pincer.on.leave, pincer.on.away } do
	hook(function(event)
		settle(event.hero)
	end)
end

return nil
