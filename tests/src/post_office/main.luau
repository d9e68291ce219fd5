-- Does what its players ask, and tells them all that it hears.

pincer.on.start(function()
	pincer.state.opened = pincer.now()
end)

pincer.on.request("date", function(event)
	event.reply = { pincer.state.opened, pincer.now() }
end)

pincer.on.request("coins", function(event)
	event.reply = pincer.saved(event.hero).coins or 0
end)

pincer.on.mail("coins", function(event)
	local saved = pincer.saved(event.hero)
	saved.coins = (saved.coins or 0) + event.data
	pincer.set_field(event.hero, "paid", { saved.coins, pincer.now() })
	pincer.send(event.hero, "paid", saved.coins)
end)

pincer.on.mail("signed_in", function(event)
	pincer.send(event.hero, "signed_in", event.data)
end)

pincer.on.message("give", function(event)
	local saved = pincer.saved(event.hero)
	saved.coins -= 1
	pincer.mail(event.data, "coins", 1)
end)

pincer.on.message("call", function(event)
	pincer.http(event.data, { coins = 3 }, "answer")
end)

pincer.on.http("answer", function(event)
	pincer.set_room_field("answer", event.value)
	pincer.send_all("answer", event.error or event.value)
end)

pincer.on.message("shout", function(event)
	pincer.publish("shout", event.data)
end)

pincer.on.topic("shout", function(event)
	pincer.set_room_field("shout", event.data)
	pincer.send_all("shout", event.data)
end)

pincer.on.message("whisper", function(event)
	pincer.tell(event.data.to, "whisper", event.data.text)
end)
