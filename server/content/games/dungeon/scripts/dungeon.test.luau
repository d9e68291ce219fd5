--!strict
-- `pincer test dungeon` runs these.

local function menu_of(player: TestPlayer): any
	return pincer.field(player.hero, "menu")
end

local function entity(id: Id): Entity
	return assert(pincer.get(id))
end

local function summon_king(): Id
	server.advance_until(function()
		return pincer.state.run.boss
	end)
	return pincer.state.run.boss
end

test("a trainer teaches a class, and the smith's gear is for good", function()
	local ada = server.join("ada", { saved = { coins = 25 } })
	local trainer = pincer.find({ kind = "knight_trainer" })[1]
	ada.walk_to(trainer)
	ada.interact(trainer)
	expect((ada.request("buy", 1))).to_be({ text = "Armour 1 is yours." })
	expect(select(2, ada.request("buy", 1))).to_be("You need 75 more coins.")

	ada.leave()
	ada = server.join("ada")
	expect(entity(ada.hero)).to_match({ class = "knight", max_health = 190 })
	expect(ada.saved().coins, "coins").to_be(5)
end)

test("a wave and an upgrade on offer outlive a restart", function()
	local ada = server.join("ada")
	ada.walk_to({ 14.5, 4.5 })
	ada.interact(assert(pincer.spawn("chest", { near = ada.hero })))
	server.advance(4)
	local wolves, offer = pincer.find({ kind = "wolf" }), menu_of(ada)
	expect(#wolves, "wolves").to_be(6)

	server.restart()
	expect(pincer.find({ kind = "wolf" })).to_be(wolves)
	expect(menu_of(ada)).to_be(offer)
	ada.send("pick", offer.options[1].data)
	expect(menu_of(ada)).to_be(nil)
end)

test("the king keeps his wounds and his phase through a restart, and a win scores once", function()
	server.open({ mode = "raid" })
	local ada, bob = server.join("ada"), server.join("bob")
	local king = summon_king()
	pincer.damage(king, entity(king).max_health * 0.4)
	pincer.damage(bob.hero, 1000)
	server.advance(0.5)
	expect(ada.messages()).to_contain({ data = { text = "To me, my hounds!" } })
	local health = entity(king).health

	server.restart()
	server.advance(0.5)
	expect(entity(king).health).to_be(health)
	expect(entity(bob.hero).alive, "the fallen are alive").to_be(false)
	expect(ada.messages(), "banners").to_be({})

	pincer.damage(king, health)
	server.restart()
	server.advance(6)
	expect(ada.messages()).to_match({ { data = { text = "Victory" } } })
	expect(entity(bob.hero)).to_match({ map = "camp", alive = true })
	expect(server.scores("raid")).to_contain({ name = "ada", score = ada.saved().best.raid })
end)

test("the queue rates a player by their best, and refuses one who is below", function()
	local ada = server.join("ada", { saved = { best = { quest = 700, endless = 900 } } })
	expect((ada.queue("raid"))).to_be(900)
	ada.send("again")
	expect(select(2, ada.queue("raid"))).to_be("They are in the middle of a run.")
end)
