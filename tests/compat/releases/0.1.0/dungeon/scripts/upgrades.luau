--!strict
-- What a level may offer. Those with no `apply` work in combat.luau, by their rank.

local state = require("./state")
local stats = require("./stats")

export type Upgrade = {
	name: string,
	detail: string,
	most: number,
	needs_bolts: boolean?,
	apply: ((hero: Id, member: state.Member) -> ())?,
}

local upgrades: { Upgrade } = {
	{
		name = "Keen edge",
		detail = "+25% damage",
		most = 6,
		apply = function(hero)
			stats.scale_abilities(hero, "damage", 1.25)
		end,
	},
	{
		name = "Quick hands",
		detail = "Abilities are ready 18% sooner",
		most = 4,
		apply = function(hero)
			stats.scale_abilities(hero, "cooldown", 0.82)
		end,
	},
	{
		name = "Long reach",
		detail = "+20% range",
		most = 3,
		apply = function(hero)
			stats.scale_abilities(hero, "range", 1.2)
		end,
	},
	{
		name = "Stout heart",
		detail = "+35 health",
		most = 6,
		apply = function(hero)
			stats.add_health(hero, 35)
		end,
	},
	{
		name = "Light feet",
		detail = "+10% speed",
		most = 3,
		apply = function(hero)
			stats.scale_speed(hero, 1.1)
		end,
	},
	{
		name = "Split shot",
		detail = "One more bolt in every shot",
		most = 2,
		needs_bolts = true,
		apply = function(hero)
			stats.change_abilities(hero, function(numbers)
				local count, spread = numbers.count, numbers.spread or 0
				return if count then { count = count + 1, spread = spread + 9 } else nil
			end)
		end,
	},
	{
		name = "Skewer",
		detail = "Bolts pass through two more monsters",
		most = 2,
		needs_bolts = true,
		apply = function(hero)
			stats.change_abilities(hero, function(numbers)
				return if numbers.pierce then { pierce = numbers.pierce + 2 } else nil
			end)
		end,
	},
	{
		name = "Storm",
		detail = "Lightning strikes all who come near",
		most = 1,
		apply = function(hero)
			local abilities = assert(pincer.get(hero)).abilities
			table.insert(abilities, "storm")
			pincer.set(hero, { abilities = abilities })
		end,
	},
	{
		name = "Spirit hound",
		detail = "A hound fights at your side",
		most = 2,
		apply = function(hero, member)
			local hound = pincer.spawn("spirit_hound", { near = hero, radius = 1 })
			if hound then
				pincer.follow(hound, hero)
				table.insert(member.hounds, hound)
			end
		end,
	},
	{ name = "Lucky blow", detail = "+15% chance of triple damage", most = 3 },
	{ name = "Leech", detail = "Each kill heals you by 2", most = 3 },
	{ name = "Thorns", detail = "Whoever hits you takes 10", most = 3 },
	{ name = "Last gasp", detail = "Your kills burst, for 12 to those nearby", most = 3 },
}

return upgrades
