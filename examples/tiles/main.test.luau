local BOMB = 1
local STAIRS, DOORSTEP = { 15.5, 1.5 }, { 13.5, 5.5 }

local function place_of(entity: Id): Point
	local found = assert(pincer.get(entity))
	return { found.x, found.y }
end

test("a bomb lies where its hero stood", function()
	local ada = server.join("ada")
	ada.press(BOMB)
	ada.walk({ 1, 0 }, 0.5)
	expect(place_of(ada.hero)).not_to_be({ 1.5, 1.5 })
	expect(place_of(pincer.find({ kind = "bomb" })[1])).to_be({ 1.5, 1.5 })
end)

test("a bomb wins the key that opens the way to the next floor", function()
	local ada = server.join("ada")
	pincer.set(ada.hero, { max_health = 1000, health = 1000 })
	ada.walk_to(DOORSTEP)
	expect(ada.messages()).to_contain({ data = { text = "The gate is locked." } })
	expect(function()
		ada.walk_to(STAIRS)
	end).to_fail("no way")

	expect(pincer.field(pincer.state.keeper, "label")).to_be("Key")
	ada.walk_to({ 11.5, 5.5 })
	while #pincer.find({ kind = "key" }) == 0 and not pincer.state.has_key do
		ada.walk_to(pincer.state.keeper, 2)
		ada.press(BOMB)
		server.advance(2.5)
	end
	for _, key in pincer.find({ kind = "key" }) do
		ada.walk_to(key, 0)
	end
	ada.walk_to({ 11.5, 5.5 })
	ada.walk_to(DOORSTEP)
	ada.walk_to(STAIRS)
	expect(pincer.room_field("hud")).to_be({ { label = "Floor", value = 2 } })
	expect(place_of(ada.hero)).to_be({ 1.5, 1.5 })
	expect(#pincer.find({ kind = "ghost" }), "ghosts").to_be(3)
end)
