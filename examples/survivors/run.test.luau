local function begin_run(): TestPlayer
	server.open({ mode = "run", data = { size = 1 } })
	return server.join("ada")
end

local function menu_of(player: TestPlayer): any
	return pincer.field(player.hero, "menu")
end

local function choose(player: TestPlayer)
	player.send("choose", menu_of(player).options[1].data)
end

local function level_up(player: TestPlayer)
	for _ = 1, 5 do
		pincer.spawn("gem", { near = player.hero })
	end
	server.advance_until(function()
		return pincer.room().paused
	end)
end

test("a survivor levels up through the waves, and goes home with a score", function()
	local ada, upgrades = begin_run(), 0
	server.advance(3)
	expect(pincer.room().locked).to_be(true)
	while not ada.gone do
		expect(pincer.room().paused, "paused").to_be(menu_of(ada) ~= nil)
		local gem = pincer.find({ kind = "gem", near = ada.hero, radius = 100 })[1]
		if menu_of(ada) then
			choose(ada)
			upgrades += 1
		elseif gem and assert(pincer.get(ada.hero)).alive then
			ada.step_toward(gem)
		else
			ada.input({})
		end
	end
	expect(upgrades).to_be_above(1)
	expect(server.scores("kills")[1].score).to_be_above(14)
	expect(server.departures()).to_match({ { mode = "lobby", public = true } })
end)

test("only an upgrade that was offered counts", function()
	local ada = begin_run()
	level_up(ada)
	local menu = menu_of(ada)
	ada.send("choose", "all of them")
	expect(menu_of(ada)).to_be(menu)

	local function powers(): any
		return { pincer.ability(ada.hero, "spark"), pincer.ability(ada.hero, "halo") }
	end
	local before = powers()
	choose(ada)
	expect(powers()).not_to_be(before)
end)

test("an upgrade waits for a player who is away, but the others do not", function()
	local ada, bob = begin_run(), server.join("bob")
	level_up(ada)
	local menus = { menu_of(ada), menu_of(bob) }
	ada.disconnect()
	bob.disconnect()
	ada.reconnect()
	expect({ pincer.room().paused, menu_of(ada) } :: { any }).to_be({ true, menus[1] } :: { any })
	choose(ada)
	expect(pincer.room().paused).to_be(false)

	bob.reconnect()
	expect({ pincer.room().paused, menu_of(bob) } :: { any }).to_be({ true, menus[2] } :: { any })
	choose(bob)
	expect(pincer.room().paused).to_be(false)
end)

test("the fallen do not hold up a level", function()
	local ada, bob = begin_run(), server.join("bob")
	pincer.damage(bob.hero, 1000)
	level_up(ada)
	choose(ada)
	expect(pincer.room().paused).to_be(false)
	expect(menu_of(bob)).to_be(nil)
end)

test("a run goes on through a restart", function()
	local ada = begin_run()
	server.advance(3)
	local hero, imps = ada.hero, pincer.find({ kind = "imp" })
	server.restart()
	expect(ada.hero).to_be(hero)
	expect(pincer.find({ kind = "imp" })).to_be(imps)
	expect(pincer.state.wave).to_be(1)
end)
