-- Gems fill the party's bar. At each level the game pauses until the living have chosen upgrades.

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
-- By hero, the upgrades that it has yet to choose. They wait for a player who is away.
state.picks = state.picks or {}

local function offer(hero: number)
	local options: { any } = {}
	for index, upgrade in UPGRADES do
		table.insert(options, { label = upgrade.label, detail = upgrade.detail, message = "choose", data = index })
	end
	while #options > CHOICES do
		table.remove(options, pincer.random(#options))
	end
	pincer.set_field(hero, "menu", { title = `Level {state.level}`, options = options }, "owner")
end

-- The game waits for one who is away only if no other is there to play on.
local function pause_for_choices()
	local is_anyone_choosing, is_anyone_here, is_anyone_here_choosing = false, false, false
	for _, hero in pincer.find({ type = "hero" }) do
		local is_here, is_choosing = not assert(pincer.player(hero)).away, state.picks[hero] ~= nil
		is_anyone_choosing = is_anyone_choosing or is_choosing
		is_anyone_here = is_anyone_here or is_here
		is_anyone_here_choosing = is_anyone_here_choosing or (is_here and is_choosing)
	end
	pincer.pause(if is_anyone_here then is_anyone_here_choosing else is_anyone_choosing)
end

local function set_picks(hero: number, picks: number)
	state.picks[hero] = if picks > 0 then picks else nil
	if picks == 0 then
		pincer.set_field(hero, "menu", nil, "owner")
	elseif not pincer.field(hero, "menu") then
		offer(hero)
	end
	pause_for_choices()
end

pincer.on.pickup("gem", function()
	state.gems += 1
	local needed = 5 * state.level
	if state.gems >= needed then
		state.gems, state.level = 0, state.level + 1
		for _, hero in pincer.find({ type = "hero" }) do
			set_picks(hero, (state.picks[hero] or 0) + 1)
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
			pincer.set_field(event.hero, "menu", nil, "owner")
			set_picks(event.hero, state.picks[event.hero] - 1)
		end
	end
end)

pincer.on.death("hero", function(event)
	set_picks(event.target, 0)
end)
pincer.on.leave(function(event)
	set_picks(event.hero, 0)
end)
pincer.on.away(pause_for_choices)
pincer.on.resume(pause_for_choices)

return nil
