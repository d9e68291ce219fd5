--!strict
-- What changes a blow, and what follows a kill.

local levels = require("./levels")
local state = require("./state")
local waves = require("./waves")

local BURST_RADIUS = 2.2

local function rank(hero: Id?, upgrade: string): number
	local member = state.member(hero)
	return member and member.ranks[upgrade] or 0
end

local function traits(kind: string): { points: number?, steady: boolean?, splits_into: string? }
	local monster = pincer.game.monsters[kind]
	return monster and monster.data or {}
end

pincer.on.before_hit(function(event)
	local run = state.run()
	if not run or event.over_time or event.damage == 0 then
		return
	end
	if event.kind == "hero" then
		event.damage = math.round(event.damage * (1 + 0.5 * waves.laps(run)))
	elseif pincer.random() < 0.15 * rank(event.by, "Lucky blow") then
		event.damage *= 3
	end
	if traits(event.kind).steady then
		event.stagger = false
	end
end)

pincer.on.hit("hero", function(event)
	local thorns = rank(event.target, "Thorns")
	if thorns > 0 and event.by and event.damage > 0 then
		pincer.damage(event.by, 10 * thorns, event.target)
	end
end)

local function reward(run: state.Run, killer: Id?, points: number)
	-- A large party kills more, and should not level or score faster for it.
	local share = points / run.crowd
	levels.gain(run, share)
	for hero, member in run.party do
		local bonus = if hero == killer then points / 2 else 0
		member.score += (share + bonus) * (1 + waves.laps(run))
	end
end

local function use_kill_upgrades(killer: Id, map: string, at: Point)
	local leech, gasp = rank(killer, "Leech"), rank(killer, "Last gasp")
	if leech > 0 then
		pincer.heal(killer, 2 * leech)
	end
	if gasp > 0 then
		local near = pincer.find({ map = map, at = at, radius = BURST_RADIUS, team = "monsters" })
		for _, other in near do
			pincer.damage(other, 12 * gasp, killer)
		end
	end
end

pincer.on.death(function(event)
	local run, slain, monster = state.run(), pincer.get(event.target), traits(event.kind)
	if not (run and slain and monster.points) then
		return
	end
	local at = { slain.x, slain.y }
	reward(run, event.by, monster.points)
	if event.by then
		use_kill_upgrades(event.by, slain.map, at)
	end
	if monster.splits_into then
		for _ = 1, 3 do
			waves.spawn(run, monster.splits_into, { map = slain.map, at = at, radius = 1 })
		end
	end
end)

return {}
