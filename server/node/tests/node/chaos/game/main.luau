-- Every coin has a serial number, and lies on the ground in one saved purse or in the store.

local function purse(hero: number): { string }
	local saved = pincer.saved(hero)
	saved.coins = saved.coins or {}
	return saved.coins
end

local function mint(entity: number): string
	return `{pincer.room().code}/{entity}`
end

local function pocket(hero: number, coin: string)
	table.insert(purse(hero), coin)
	pincer.set_field(hero, "coins", #purse(hero), "owner")
end

-- Is charged a share of a call's budget, without taking that long.
local function spend(share: number)
	string.find(string.rep("a", 65536), string.rep("b", 31250 * share), 1, true)
end

pincer.on.start(function()
	pincer.state.dropped = {}
	pincer.state.count = 0
	pincer.state.letters = 0
	pincer.every(0.2, "count")
end)

-- Clients check that they miss none of these.
pincer.on.timer("count", function()
	pincer.state.count += 1
	pincer.send_all("count", pincer.state.count)
	pincer.set_room_field("heroes", #pincer.heroes())
end)

pincer.on.leave(function()
	spend(0.6)
end)

pincer.on.join(function(event)
	spend(0.6)
	if event.new then
		pocket(event.hero, mint(event.hero))
	end
end)

pincer.on.pickup("coin", function(event)
	pocket(event.hero, pincer.state.dropped[event.item] or mint(event.item))
	pincer.store.add("pickups", 1, "tallied")
end)

pincer.on.pickup("coin", function()
	assert(pincer.random(4) > 1, "fumbled")
end)

pincer.on.store("tallied", function(event)
	pincer.set_room_field("pickups", event.value)
end)

pincer.on.hit(function(event)
	pincer.set_field(event.target, "wound", event.damage)
end)

pincer.on.message("give", function(event)
	local heroes = pincer.heroes()
	local coin = table.remove(purse(event.hero), 1)
	if coin then
		pocket(heroes[pincer.random(#heroes)], coin)
	end
end)

pincer.on.message("haggle", function(event)
	local heroes = pincer.heroes()
	local coin = table.remove(purse(event.hero), 1)
	spend(0.9)
	if coin then
		pocket(heroes[pincer.random(#heroes)], coin)
	end
end)

local function inventory(): string
	local owned = {}
	for _, hero in pincer.heroes() do
		table.insert(owned, table.concat(purse(hero), " "))
	end
	return `{table.concat(owned, "; ")}; {table.concat(pincer.find({ kind = "coin" }), " ")}`
end

-- Each of these ends a listener that has begun to move coins about.
local failures: { [string]: (hero: number) -> () } = {
	fumble = function()
		error("fumbled")
	end,
	stall = function()
		spend(2)
	end,
	spoil = function(hero)
		pincer.saved(hero).luck = 0 / 0
	end,
}

for name, fail in failures do
	local before = ""
	pincer.on.message(name, function(event)
		before = inventory()
		local coin = table.remove(purse(event.hero), 1) or "none/0"
		pocket(pincer.heroes()[1], coin)
		table.clear(purse(event.hero))
		pincer.store.set(`box {event.hero}`, coin)
		for _, lying in pincer.find({ kind = "coin" }) do
			pincer.remove(lying)
		end
		pincer.spawn("coin", { near = event.hero })
		fail(event.hero)
	end)
	pincer.on.message(name, function()
		assert(inventory() == before, "no item is lost: a failed listener is undone")
	end)
end

pincer.on.message("drop", function(event)
	local coin = table.remove(purse(event.hero), 1)
	local item = coin and pincer.spawn("coin", { near = event.hero, radius = 2 })
	if item then
		pincer.state.dropped[item] = coin
	end
end)

-- A coin in the store has a box of its own, and its owner's save has the key.
pincer.on.message("stash", function(event)
	local coin = table.remove(purse(event.hero), 1)
	if coin then
		local saved, key = pincer.saved(event.hero), `box {(string.gsub(coin, "/", " "))}`
		saved.keys = saved.keys or {}
		table.insert(saved.keys, key)
		pincer.store.set(key, coin)
		pincer.store.add("boxes", 1)
	end
end)

pincer.on.message("fetch", function(event)
	local key = (pincer.saved(event.hero).keys or {})[1]
	if key then
		pincer.store.get(key, "opened", { hero = event.hero, key = key })
	end
end)

pincer.on.store("opened", function(event)
	local hero: number, key: string = event.data.hero, event.data.key
	local keys: { string } = if table.find(pincer.heroes(), hero) then pincer.saved(hero).keys else {}
	local index = table.find(keys, key)
	if index and not event.error then
		pocket(hero, assert(event.value, "a read sees earlier writes"))
		table.remove(keys, index)
		pincer.store.set(key, nil)
		pincer.store.add("boxes", -1)
	end
end)

local function note(hero: number, list: string, line: string)
	local saved = pincer.saved(hero)
	saved[list] = saved[list] or {}
	table.insert(saved[list], line)
end

-- Both ends of a letter keep its key in their saves.
pincer.on.message("write", function(event)
	local heroes = pincer.heroes()
	local to = assert(pincer.player(heroes[pincer.random(#heroes)])).id
	pincer.state.letters += 1
	local key = `letter {pincer.room().code} {pincer.state.letters}`
	pincer.mail(to, "letter", nil, key)
	note(event.hero, "sent", `{to} gets {key}`)
end)

pincer.on.mail("letter", function(event)
	note(event.hero, "letters", event.key :: string)
end)

pincer.on.message("travel", function(event)
	pincer.send_party({ event.hero }, "town", { public = true })
end)

pincer.on.message("party", function()
	pincer.send_party(pincer.heroes(), "town")
end)

pincer.on.message("lock", function()
	pincer.lock(not pincer.room().locked)
end)

pincer.on.message("pause", function()
	pincer.pause(true)
end)

pincer.on.chat(function()
	pincer.pause(false)
end)

pincer.on.message("quit", function(event)
	pincer.kick(event.hero)
end)

pincer.on.message("close", function()
	pincer.close()
end)
