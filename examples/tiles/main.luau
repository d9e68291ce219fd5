-- Each floor has ghosts, and one of them has the key to the stairs.

local FUSE = 2
local MOST_GHOSTS = 12

local state = pincer.state

local function begin_floor()
	state.floor, state.has_key = (state.floor or 0) + 1, false
	-- The hero who laid each bomb, by the bomb's id.
	state.bombs = {}
	for _, entity in pincer.find({}) do
		if pincer.player(entity) then
			pincer.teleport(entity, {})
		else
			pincer.remove(entity)
		end
	end
	for _ = 1, math.min(state.floor + 1, MOST_GHOSTS) do
		state.keeper = pincer.spawn("ghost", { zone = "haunt" })
	end
	pincer.set_field(state.keeper, "label", "Key")
	pincer.set_door("gate", false)
	pincer.set_room_field("hud", { { label = "Floor", value = state.floor } })
end

local function has_bomb_out(hero: number): boolean
	for _, owner in state.bombs do
		if owner == hero then
			return true
		end
	end
	return false
end

pincer.on.start(begin_floor)

pincer.on.buttons(function(event)
	local hero = assert(pincer.get(event.hero))
	if bit32.btest(event.pressed, 1) and hero.alive and not has_bomb_out(hero.id) then
		local tile = { hero.x // 1 + 0.5, hero.y // 1 + 0.5 }
		local bomb = pincer.spawn("bomb", { at = tile }, { overlap = true })
		if bomb then
			state.bombs[bomb] = hero.id
			pincer.after(FUSE, "blast", bomb)
		end
	end
end)

pincer.on.timer("blast", function(event)
	pincer.use(event.data, "row")
	pincer.use(event.data, "column")
	pincer.after(0, "clear", event.data)
end)

pincer.on.timer("clear", function(event)
	pincer.remove(event.data)
	state.bombs[event.data] = nil
end)

pincer.on.death("ghost", function(event)
	if event.target == state.keeper then
		pincer.spawn("key", { near = event.target })
	end
end)

pincer.on.pickup("key", function()
	state.has_key = true
	pincer.send_all("toast", { text = "You have the key to the gate." })
end)

pincer.on.enter_zone("doorstep", function(event)
	if state.has_key then
		pincer.set_door("gate", true)
	else
		pincer.send(event.hero, "toast", { text = "The gate is locked." })
	end
end)

-- The whole party goes down together.
pincer.on.portal("stairs", function(event)
	event.cancel = true
	begin_floor()
	pincer.send_all("banner", { text = `Floor {state.floor}` })
end)
