-- When everyone is ready, a countdown sends the party to a room of its own.

local COUNTDOWN = 3

local state = pincer.state

local function in_lobby(): boolean
	return pincer.room().mode == "lobby"
end

local function review(leaving: number?)
	local ready, all = 0, 0
	for _, hero in pincer.heroes() do
		if hero ~= leaving then
			all += 1
			ready += if pincer.field(hero, "label") then 1 else 0
		end
	end
	pincer.set_room_field("hud", { { label = "Ready", value = ready, max = all } })

	pincer.cancel(state.countdown)
	if all > 0 and ready == all then
		state.countdown = pincer.after(COUNTDOWN, "depart")
		pincer.send_all("banner", { text = "All ready", detail = `Leaving in {COUNTDOWN} seconds` })
	end
end

pincer.on.join(function()
	if in_lobby() then
		pincer.store.top("kills", 5, "board")
		review()
	end
end)

pincer.on.leave(function(event)
	if in_lobby() then
		review(event.hero)
	end
end)

pincer.on.buttons(function(event)
	if in_lobby() and bit32.btest(event.pressed, 1) then
		local was_ready = pincer.field(event.hero, "label") ~= nil
		pincer.set_field(event.hero, "label", if was_ready then nil else "Ready")
		review()
	end
end)

pincer.on.timer("depart", function()
	local party = pincer.heroes()
	pincer.send_party(party, "run", { data = { size = #party, private = pincer.room().private } })
end)

pincer.on.store("board", function(event)
	local rows = {}
	for _, entry in event.scores or {} do
		table.insert(rows, { name = entry.name, value = entry.score })
	end
	pincer.set_room_field("board", { title = "Most kills", rows = rows })
end)

return nil
