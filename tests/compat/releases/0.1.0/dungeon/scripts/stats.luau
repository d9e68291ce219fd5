--!strict
-- Changes to a hero's numbers, for upgrades and for gear.

local stats = {}

function stats.add_health(hero: Id, amount: number)
	local entity = pincer.get(hero)
	if entity then
		pincer.set(hero, { max_health = entity.max_health + amount })
		pincer.heal(hero, amount)
	end
end

function stats.scale_speed(hero: Id, factor: number)
	local entity = pincer.get(hero)
	if entity then
		pincer.set(hero, { speed = entity.speed * factor })
	end
end

-- `change` is given each ability's numbers, and returns those that are to differ.
function stats.change_abilities(hero: Id, change: (AbilityNumbers) -> AbilityNumbers?)
	local entity = pincer.get(hero)
	for _, name in if entity then entity.abilities else {} do
		local numbers = pincer.ability(hero, name)
		local changes = numbers and change(numbers)
		if changes then
			pincer.set_ability(hero, name, changes)
		end
	end
end

function stats.scale_abilities(hero: Id, key: "damage" | "cooldown" | "range", factor: number)
	stats.change_abilities(hero, function(numbers: any): any
		local scaled = numbers[key] * factor
		return { [key] = if key == "damage" then math.round(scaled) else scaled }
	end)
end

return stats
