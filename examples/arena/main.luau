-- Three against three. The game file's fog hides the enemy; this script adds wards and stealth.

local KILLS_TO_WIN = 10
local WARD_SECONDS = 30
local VANISH_SECONDS = 5

local function show_score()
	local kills = pincer.state.kills
	pincer.set_room_field("hud", {
		{ label = "Red", value = kills.red, max = KILLS_TO_WIN },
		{ label = "Blue", value = kills.blue, max = KILLS_TO_WIN },
	})
end

local function start_match()
	pincer.state.kills = { red = 0, blue = 0 }
	show_score()
end

local function team_of(entity: number?): string?
	local found = pincer.get(entity)
	return found and found.team
end

local function send_home(hero: number)
	pincer.teleport(hero, { zone = team_of(hero) })
end

local function reveal(hero: number)
	pincer.set(hero, { visible_to = "all" })
	pincer.remove_effect(hero, "unseen")
	local timer = pincer.state.reveals[hero]
	if timer then
		pincer.cancel(timer)
		pincer.state.reveals[hero] = nil
	end
end

pincer.on.start(function()
	pincer.state.reveals = {}
	start_match()
end)

pincer.on.join(function(event)
	local function size(team: string): number
		return #pincer.find({ type = "hero", team = team, dead = true })
	end
	pincer.set(event.hero, { team = if size("red") <= size("blue") then "red" else "blue" })
	send_home(event.hero)
end)

pincer.on.respawn(function(event)
	send_home(event.hero)
end)

pincer.on.before_use(function(event)
	reveal(event.by)
end)

pincer.on.before_use("vanish", function(event)
	pincer.set(event.by, { visible_to = "team" })
	pincer.state.reveals[event.by] = pincer.after(VANISH_SECONDS, "reveal", event.by)
end)

pincer.on.timer("reveal", function(event)
	reveal(event.data)
end)

-- Any living member of a team sees for it, so a ward is only a monster that stands still.
pincer.on.before_use("ward", function(event)
	local ward = pincer.spawn("ward", { near = event.by })
	if ward then
		pincer.set(ward, { team = team_of(event.by) })
		pincer.after(WARD_SECONDS, "fade", ward)
	end
end)

pincer.on.timer("fade", function(event)
	pincer.remove(event.data)
end)

pincer.on.death("hero", function(event)
	reveal(event.target)
	local team, kills = if team_of(event.target) == "red" then "blue" else "red", pincer.state.kills
	kills[team] += 1
	show_score()
	if kills[team] >= KILLS_TO_WIN then
		pincer.send_all("banner", { text = `The {team} team wins` })
		start_match()
		for _, hero in pincer.heroes() do
			send_home(hero)
		end
	end
end)
