-- What pincer.d.luau must catch, and what it must let by, with no annotation in the script.

pincer.on.before_hit(function(e)
	e.damage *= 2
	e.cancel = e.target == e.by
	print(e.targte) -- refused: 'targte' not found
end)

pincer.on.before_hit("wolf", function(e)
	e.damage *= 2
	e.stagger = false
	print(e.targte) -- refused: 'targte' not found
	e.damage = "much" -- refused: 'number'
end)

pincer.on.join(function(e)
	e.refuse = if e.new then "Not today" else nil
	print(e.heor) -- refused: 'heor' not found
	pincer.heal(e.name, 1) -- refused: 'number'
	pincer.hael(e.hero, 1) -- refused: 'hael' not found
	print(pincer.get(e.hero).health) -- refused: could be nil
	print(pincer.random() + pincer.random(6) + pincer.random(1, 6))
end)

pincer.on.think("wolf", function(wolf)
	print(wolf.helth) -- refused: 'helth' not found
	return { orbit = 3 }
end)

pincer.on.think(function(wolf)
	print(wolf.helth) -- refused: 'helth' not found
	return if wolf.target then { keep = { 2, 4 } } else nil
end)

pincer.on.death("wolf", function() end)
pincer.on.deaht(function() end) -- refused: 'deaht' not found
pincer.on.join("ada", function() end) -- refused: rgument

local function _is_hurt(id: Id): boolean
	local entity: Entity? = pincer.get(id)
	return entity ~= nil and entity.health < entity.max_health
end
