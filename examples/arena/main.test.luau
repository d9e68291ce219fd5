local function pair(): (TestPlayer, TestPlayer)
	return server.join("ada"), server.join("bob", { class = "rogue" })
end

local function go(player: TestPlayer, x: number)
	player.walk_to({ x, 8.5 })
	server.advance(0.5)
end

local function cast(player: TestPlayer, ability: string, target: Id?)
	player.use(ability, { target = target })
	server.advance(1)
end

test("bushes hide, and wards watch", function()
	local ada, bob = pair()
	local function sights(): { boolean }
		return { ada.sees(bob.hero), bob.sees(ada.hero) }
	end
	expect(sights()).to_be({ false, false })
	go(ada, 12.5)
	go(bob, 16.5)
	expect(sights()).to_be({ true, false })
	cast(ada, "ward")
	go(ada, 5.5)
	expect(sights()).to_be({ true, false })
end)

test("a rogue vanishes until it strikes, and its kill scores", function()
	local ada, bob = pair()
	go(ada, 14.5)
	go(bob, 16.5)
	cast(bob, "vanish")
	go(bob, 14.5)
	expect({ ada.sees(bob.hero), bob.sees(ada.hero) }).to_be({ false, true })
	cast(bob, "stab", ada.hero)
	expect({ ada.sees(bob.hero), bob.sees(ada.hero) }).to_be({ true, true })

	cast(bob, "stab", ada.hero)
	cast(bob, "stab", ada.hero)
	expect(pincer.room_field("hud")[2]).to_match({ label = "Blue", value = 1 })
	server.advance(5)
	expect(assert(pincer.get(ada.hero)).x).to_be_below(4)
	expect(bob.sees(ada.hero)).to_be(false)
end)
