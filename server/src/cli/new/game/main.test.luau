-- Tests of the rules. `pincer test` runs them, each in a room of its own.

test("a hero is welcomed, and has no gold", function()
	local ada = server.join("Ada")
	expect(ada.messages()).to_contain({ name = "banner", data = { text = "Welcome, Ada" } })
	expect(pincer.field(ada.hero, "hud")).to_contain({ label = "Gold", value = 0 })
end)

test("a coin is worth gold, which is there next time", function()
	local ada = server.join("Ada")
	ada.walk_to(assert(pincer.spawn("coin", { at = { 5.5, 1.5 } })))
	expect(ada.saved().gold, "gold").to_be(1)

	ada.leave()
	ada = server.join("Ada")
	expect(pincer.field(ada.hero, "hud")).to_contain({ label = "Gold", value = 1 })
end)

test("the well heals", function()
	local ada = server.join("Ada")
	pincer.damage(ada.hero, 50)
	pincer.teleport(ada.hero, { zone = "well" })
	local hero = assert(pincer.get(ada.hero))
	expect(hero.health, "health").to_be(hero.max_health)
end)
