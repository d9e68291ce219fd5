local function coins(player: TestPlayer): number
	return pincer.field(player.hero, "hud")[1].value
end

local function refusal(player: TestPlayer, ware: string): string?
	local _, why = player.request("buy", ware)
	return why
end

test("the shop sells a dog that follows, and is there next time", function()
	local ada = server.join("ada")
	expect(refusal(ada, "dog")).to_be("You are too far from the shop.")
	local shopkeeper = pincer.find({ kind = "shopkeeper" })[1]
	ada.walk_to(shopkeeper, 1.5)
	ada.interact(shopkeeper)
	expect(pincer.field(ada.hero, "menu").grids[1].items).to_contain({ data = "dog" })
	expect(refusal(ada, "boots")).to_be("You cannot buy that.")
	expect(refusal(ada, "dog")).to_be(nil)
	expect(refusal(ada, "dog")).to_be("You cannot buy that.")

	ada.walk_to({ 28.5, 2.5 })
	server.advance(5)
	expect(#pincer.find({ kind = "dog", near = ada.hero, radius = 3 }), "dogs at heel").to_be(1)
	ada.leave()
	expect(ada.saved()).to_be({ coins = 2, owned = { dog = true } })

	ada = server.join("ada")
	expect(#pincer.find({ kind = "dog" }), "dogs").to_be(1)
	expect(assert(pincer.get(ada.hero)).x, "x").to_be_near(28.5)
	expect(assert(pincer.get(ada.hero)).y, "y").to_be_near(2.5)
end)

test("the guards kill a rat that follows a hero out", function()
	local ada = server.join("ada")
	ada.walk_to({ 7.5, 5.5 })
	server.advance(1)
	local rats = pincer.find({ kind = "rat" })
	ada.walk_to({ 13.5, 5.5 })
	server.advance_until(function()
		return #pincer.find({ kind = "rat" }) < #rats
	end, 30)
end)

test("townsfolk trade anywhere, but fight only in the arena", function()
	local ada, bob = server.join("ada"), server.join("bob")
	ada.chat("/give bob 4")
	ada.chat("/give bob 7")
	expect({ coins(ada), coins(bob) }).to_be({ 6, 14 })
	expect(bob.chats()).to_be({})

	local function health_after_a_fight_at(place: Point): number
		ada.walk_to(place)
		bob.walk_to(place)
		for _ = 1, 10 do
			ada.use("sword", { target = bob.hero })
			server.advance(0.7)
		end
		return assert(pincer.get(bob.hero)).health
	end
	expect(health_after_a_fight_at({ 26.5, 5.5 })).to_be(100)
	expect(health_after_a_fight_at({ 26.5, 10.5 })).to_be(0)
	expect({ coins(ada), coins(bob) }).to_be({ 9, 14 })
end)
