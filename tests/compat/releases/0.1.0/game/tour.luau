-- Makes every call of the API, and checks what it gives. The test plays the client's part.

local check = require("./check")
local unheard = require("./hooks")
local api, store, has = check.api, check.store, check.has

local function reading(hero: number)
	has(api.room(), { mode = "tour", maps = { "main", "cellar" }, locked = false, paused = false }, "room")
	has(#api.room().code, 6, "code")
	has(type(api.time()), "number", "time")
	has(api.heroes(), { hero }, "heroes")
	has(#api.heroes("cellar"), 0, "heroes of a map")
	has(api.player(hero), { name = "ada", guest = true, away = false }, "player")
	has(api.get(hero), {
		id = hero, type = "hero", kind = "hero", class = "mage", name = "ada", map = "main",
		x = 2.5, y = 5.5, state = "idle", alive = true, health = 100, max_health = 100, speed = 5,
		team = "heroes", abilities = { "hex", "leap" },
	}, "get")
	has(#api.find({ type = "monster", kind = "post", team = "monsters", dead = true }), 1, "find")
	has(api.get(api.find({ near = hero, radius = 9, limit = 1 })[1]).kind, "potion", "the nearest")
	has(#api.find({ map = "main", area = { 0, 0, 4, 3 } }), 1, "an area")
	has(api.zones("main"), { { name = "mat", map = "main", area = { 3, 5, 1, 1 }, data = { soft = true } } }, "zones")
	has({ api.is_wall({ 10.5, 2.5 }), api.is_wall({ 0.5, 0.5 }, "main") }, { true, false }, "is_wall")
	has({ api.random() < 1, api.random(1), api.random(4, 4), math.random(1) }, { true, 1, 4, 1 }, "random")
	has(api.game, {
		tick_rate = 20,
		data = { waves = { 1, 2 }, motto = "naïve ☃" },
		hero = { data = { rank = 0 } },
		classes = { ranger = { data = { rank = 2 } } },
		monsters = { frog = { data = { worth = 3 } } },
		items = { coin = { data = { worth = 1 } } },
		abilities = { strike = { data = { noise = 1 } } },
		modes = { stage = { data = { rank = 1 } } },
		maps = { main = { data = { depth = 0 } } },
	}, "game")
	for _, library in { "math", "string", "table", "utf8", "bit32", "buffer", "vector", "coroutine" } do
		has(type(_G[library]), "table", library)
	end
end

local function changing(hero: number)
	local dog = api.spawn("dog", { map = "main", at = { 8.5, 6.5 } })
	local post = api.spawn("post", { area = { 4, 0, 2, 2 } })
	has(api.remove(api.spawn("coin", { zone = "mat" })), true, "remove")
	local twin = api.spawn("dog", { at = { 8.5, 6.5 } }, { overlap = true })
	has(api.get(twin), { x = 8.5, y = 6.5 }, "overlap")
	api.remove(twin)
	has(api.teleport(post, { near = dog, radius = 2 }), true, "teleport")
	has({ api.damage(post, 30, hero), api.heal(post, 10, hero) }, { true, true }, "damage and heal")
	has(api.get(post).health, 980, "health")
	has({ api.follow(dog, hero), api.attack(dog, post), api.dismiss(dog) }, { true, true, true }, "orders")
	api.set(post, {
		name = "Rex", max_health = 50, health = 40, speed = 1, team = "traders", abilities = { "whirl" },
		tactic = { type = "chase", lead = true }, sight = 1, hearing = 1, memory = 1, wander = 1,
		leash = false, flee_below = 0.1,
	})
	has(api.get(post), { name = "Rex", max_health = 50, health = 40, team = "traders", abilities = { "whirl" } }, "set")
	api.damage(post, 40, hero)
	has(api.go(dog, { 9.5, 6.5 }), true, "go")

	api.set(hero, { class = "mage" })
	api.set(hero, { respawn = false })
	local numbers = {
		damage = 9, heal = 0, range = 6, windup = 0, cooldown = 2, stagger = 0.5, knockback = 0,
		speed = 10, count = 2, spread = 0, pierce = 1,
	}
	has(api.set_ability(hero, "hex", numbers), true, "set_ability")
	has(api.ability(hero, "hex"), numbers, "ability")
	api.set_door("gate", true, "main")

	api.set_field(hero, "gold", 7, "owner")
	api.set_field(hero, "title", "Dame", "all")
	api.set_room_field("wave", 2)
	has({ api.field(hero, "gold"), api.room_field("wave") }, { 7, 2 }, "fields")
	api.saved(hero).visits = 1
	api.lock(true)
	has(api.room().locked, true, "lock")
	api.lock(false)
	api.pause(false)
end

local function telling(hero: number)
	print("on tour", { hero })
	api.send(hero, "one", { n = 1 })
	api.send_near(hero, 3, "near")
	api.send_all("all")
	has(api.cancel(api.after(60, "never")), true, "cancel")
	api.every(0.1, "beat", { n = 1 })
	store.set("tour", 1, "stored")
	store.add("tour", 2, "stored", { n = 1 })
	store.get("tour", "stored")
	store.submit("tour", hero, 5, "stored")
	store.top("tour", 3, "stored")
end

-- A failure goes to the test as the request's error.
local function answer(name: string, listener: (any) -> ())
	pincer.on.request(name, function(event)
		local succeeded, failure = pcall(listener, event)
		event.error = if succeeded then nil else tostring(failure)
	end)
end

answer("call", function(event)
	reading(event.hero)
	changing(event.hero)
	telling(event.hero)
	event.reply = { trader = api.spawn("post", { at = { 1.5, 4.5 } }) }
end)

-- The reply waits for the bolt to land, and for the hero to die and rise.
answer("fight", function(event)
	has(api.use(event.hero, "hex", { at = { 2.5, 1.5 } }), true, "use")
	event.defer, pincer.state.fight = true, event.request
end)

pincer.on.hit("post", function(event)
	if pincer.state.fight and event.ability then
		api.damage(event.by, 1000)
	end
end)

pincer.on.death("hero", function(event)
	api.revive(event.target, { at = { 2.5, 5.5 } })
	api.spawn("coin", { at = { 2.5, 5.5 } })
end)

pincer.on.respawn(function()
	api.reply(pincer.state.fight, "risen")
	pincer.state.fight = nil
end)

answer("dismiss the guest", function()
	api.kick(api.heroes()[2], "the tour is full")
end)

answer("unheard", function(event)
	event.reply = unheard()
end)

-- The test sees what these two do. They end the room, and so cannot be asked about afterwards.
answer("unused", function(event)
	local _, _ = api.send_party, api.close
	event.reply = check.unused()
end)

pincer.on.message("move on", function(event)
	api.send_party({ event.hero }, "museum", { public = false, data = { from = "tour" } })
end)

pincer.on.start("museum", function(event)
	has(event.data, { from = "tour" }, "start")
	for _, map in api.room().maps do
		api.spawn("coin", { map = map })
	end
	api.after(0.5, "closing time")
end)

pincer.on.timer("closing time", function()
	api.close("the museum is shut")
end)
