pincer.on.start(function()
	pincer.state.minutes = 0
	pincer.every(60, "minute")
end)

pincer.on.timer("minute", function()
	pincer.state.minutes += 1
end)

pincer.on.request("buy", function(event)
	event.defer = true
	pincer.http("shop", { item = event.data }, "bought", event.request)
end)

pincer.on.message("ping", function()
	pincer.http("shop", {}, "bought", 0)
end)

pincer.on.http("bought", function(event)
	print(event.error)
	pincer.reply(event.data, event.value, event.error)
end)

pincer.on.mail("gift", function(event)
	local saved = pincer.saved(event.hero)
	saved.gold = (saved.gold or 0) + event.data
end)

pincer.on.topic("news", function(event)
	pincer.send_all("news", event.data)
end)

pincer.on.store(function(event)
	print(event.value or event.scores or event.error)
end)

pincer.on.queue(function(event)
	event.rating = #assert(pincer.party.get(event.hero)).members
end)
