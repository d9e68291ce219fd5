-- Does what the end-to-end tests ask of it.

local function earn(hero, coins)
	local saved = pincer.saved(hero)
	saved.coins = (saved.coins or 0) + coins
	return saved.coins
end

pincer.on.start(function(event)
	pincer.state.opened_with = event.data
end)

pincer.on.join(function(event)
	if event.data == "unwelcome" then
		event.refuse = "Not you."
	elseif event.data == "trader" then
		earn(event.hero, if event.new then 100 else 0)
		pincer.state.trading = pincer.state.trading or pincer.every(0.05, "trade")
	end
end)

-- Coins go round the room all the time, and each hero counts the turns.
pincer.on.timer("trade", function()
	local heroes = pincer.heroes()
	for _, hero in heroes do
		local coins = pincer.random(10)
		earn(hero, -coins)
		earn(heroes[pincer.random(#heroes)], coins)
		pincer.saved(hero).turns = (pincer.saved(hero).turns or 0) + 1
	end
end)

pincer.on.pickup("coin", function(event)
	pincer.send(event.hero, "coins", earn(event.hero, 1))
end)

local requests: { [string]: any } = {
	earn = earn,
	saved = pincer.saved,
	me = pincer.get,
	opened_with = function()
		return pincer.state.opened_with
	end,
	lock = function(_, locked)
		pincer.lock(locked)
	end,
	print = function(_, text)
		print(text)
	end,
}
for name, answer in requests do
	pincer.on.request(name, function(event)
		event.reply = answer(event.hero, event.data)
	end)
end

pincer.on.message("drop_coin", function(event)
	pincer.spawn("coin", { near = event.hero })
end)

pincer.on.message("party", function(event)
	pincer.send_party(pincer.heroes(), event.data, { data = "a quest" })
end)

pincer.on.message("close", function()
	pincer.close("The market is shut.")
end)

pincer.on.message("kick", function(event)
	pincer.kick(event.data, "Out.")
end)

pincer.on.message("shout", function(event)
	for _ = 1, 4 do
		pincer.send_all("shout", string.rep("a", event.data))
	end
end)

pincer.on.message("visit", function(event)
	pincer.store.add("visits", 2)
	pincer.store.submit("best", event.hero, event.data)
	pincer.store.get("visits", "answer")
	pincer.store.top("best", 3, "answer")
end)

pincer.on.store("answer", function(event)
	pincer.send_all("answer", event.error or event.scores or event.value)
end)
