local READY = 1

test("the party leaves only when all are ready", function()
	local ada, bob = server.join("ada"), server.join("bob")
	ada.press(READY)
	bob.press(READY)
	bob.press(READY)
	server.advance(4)
	expect(server.departures()).to_be({})

	bob.press(READY)
	server.advance(4)
	expect(server.departures()).to_be({
		{ players = { "user:ada", "user:bob" }, mode = "run", public = false, data = { size = 2, private = false } },
	})
end)

test("friends from a private lobby go home to a private one", function()
	server.open({ private = true })
	server.join("ada").press(READY)
	server.advance(4)
	server.open({ mode = "run", data = server.departures()[1].data })
	pincer.damage(server.join("ada").hero, 1000)
	server.advance(5)
	expect(server.departures()).to_match({ { mode = "lobby", public = false } })
end)
