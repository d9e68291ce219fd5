-- Waves close in from all sides, until the party falls or has outlasted the last.

local RULES = pincer.game.modes.run.data
-- Monsters appear this far from a hero.
local RING = 12

local state = pincer.state

local function show_progress()
	pincer.set_room_field("hud", {
		{ label = "Wave", value = state.wave, max = RULES.waves },
		{ label = "Kills", value = state.kills },
	})
end

local function spawn_round(hero: number, kind: string)
	local centre, angle = assert(pincer.get(hero)), pincer.random() * 2 * math.pi
	pincer.spawn(kind, { at = { centre.x + RING * math.cos(angle), centre.y + RING * math.sin(angle) } })
end

local function finish(headline: string)
	if not pincer.cancel(state.waves) then
		return
	end
	for _, monster in pincer.find({ type = "monster" }) do
		pincer.remove(monster)
	end
	for _, hero in pincer.heroes() do
		pincer.store.submit("kills", hero, state.kills)
	end
	pincer.send_all("banner", { text = headline, detail = `{state.kills} kills` })
	pincer.after(4, "go_home")
end

pincer.on.start("run", function(event)
	state.wave, state.kills = 0, 0
	state.party_size = if event.data then event.data.size else 1
	state.was_private = if event.data then event.data.private else pincer.room().private
	state.waves = pincer.after(2, "wave")
	show_progress()
end)

pincer.on.timer("wave", function()
	state.waves = pincer.after(RULES.seconds_per_wave, "wave")
	local living = pincer.find({ type = "hero" })
	if state.wave == RULES.waves or #living == 0 then
		finish(if #living > 0 then "Dawn breaks" else "The light goes out")
		return
	end
	state.wave += 1
	pincer.lock(true)
	pincer.send_all("banner", { text = `Wave {state.wave}` })
	for count = 1, 6 * state.wave * state.party_size do
		spawn_round(living[pincer.random(#living)], if count % 5 == 0 then "hound" else "imp")
	end
	show_progress()
end)

pincer.on.death(function(event)
	if event.kind ~= "hero" then
		state.kills += 1
		show_progress()
	elseif #pincer.find({ type = "hero" }) == 0 then
		finish("The light goes out")
	end
end)

-- Friends who set out from a private room come back to one.
pincer.on.timer("go_home", function()
	pincer.send_party(pincer.heroes(), "lobby", { public = not state.was_private })
end)

return nil
