local LEVER, FORD = { 5.5, 7.5 }, { 7.5, 4.04 }

test("the lever lays a bridge to the crown", function()
	local ada = server.join("ada")
	local crown = pincer.find({ kind = "crown" })[1]
	expect(function()
		ada.walk_to(crown)
	end).to_fail("no way")

	ada.walk_to(LEVER)
	ada.walk_to(crown, 0)
	expect(ada.messages()).to_contain({ name = "banner", data = { text = "The crown is taken!" } })
	expect(assert(pincer.get(ada.hero)).x).to_be_below(7)
	expect(pincer.find({ kind = "crown" })).to_be({})
end)

test("the river takes the bridge back, restart or not", function()
	server.join("ada").walk_to(LEVER)
	server.advance(5)
	server.restart()
	expect(pincer.ground(FORD)).to_be("bridge")
	server.advance(10)
	expect(pincer.ground(FORD)).to_be("river")
end)
