-- Puts a room in a state that has some of everything.

pincer.on.start(function()
	local state = pincer.state
	state.wave, state.itself, state.list = 4, state, { "a", true, 2.5 }
	state.odd = { math.huge, "\255", vector.create(1, 2, 3), buffer.fromstring("hi"), string.rep("x", 40) }
	pincer.after(3, "alarm", { kept = true })
	pincer.set_room_field("hud", "wave 4")
	pincer.set_door("gate", true)
	pincer.set_ground({ area = { 20, 2, 2, 2 } }, "mud")
end)

pincer.on.message("prepare", function(event)
	local ada, bob = event.hero, pincer.heroes()[2]
	pincer.saved(ada).gold = 9
	pincer.state.purse = pincer.saved(ada)
	pincer.set(ada, { max_health = 200, health = 150 })
	pincer.set_ability(ada, "chill", { damage = 3 })
	pincer.set_field(ada, "secret", 7, "owner")
	pincer.add_effect(ada, "ward")
	pincer.hit(ada, 4)
	pincer.teleport(bob, { map = "cave", at = { 3.5, 3.5 } })
	pincer.damage(bob, 1000)
	pincer.damage(pincer.find({ kind = "dummy" })[2], 1000)

	local wolf = assert(pincer.spawn("wolf", { at = { 14.5, 14.5 } }))
	pincer.set_field(wolf, "label", "Rex")
	pincer.add_effect(wolf, "sore", { by = ada, stacks = 2, seconds = 2 })
	pincer.go(wolf, { 14.5, 8.5 })
	assert(pincer.memory(wolf)).bones = 3
	pincer.set(assert(pincer.spawn("gem", { at = { 8.5, 2.5 } })), { visible_to = { bob } })
	pincer.land(ada, "pool", { at = { 35, 15 } })
	pincer.land(ada, "dart", { at = { 30, 10 } })
	pincer.lock(true)
	pincer.store.get("motd", "read", 1)
	pincer.store.add("bank", 5, "paid", 2)
	pincer.http("shop", {}, "bought", 3)
end)

pincer.on.monster_enter_zone(function() end)
