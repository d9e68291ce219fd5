--!strict
-- The Hollow King, who fights in three phases.

local screen = require("./screen")
local state = require("./state")
local waves = require("./waves")

type Phase = { below: number, cry: string, hint: string, speed: number?, helpers: { state.Pack } }

local THRONE = { 18.5, 7.5 }

-- Those after the first. Each begins when his health falls below a share of the whole.
local PHASES: { Phase } = {
	{
		below = 0.7,
		cry = "To me, my hounds!",
		hint = "Slip between the souls.",
		helpers = { { kind = "wolf", count = 5 }, { kind = "archer", count = 2 } },
	},
	{
		below = 0.35,
		cry = "The crown is mine!",
		hint = "Run when the floor turns red.",
		speed = 3.8,
		helpers = { { kind = "hunter", count = 6 }, { kind = "shaman", count = 1 } },
	},
}

local boss = {}

function boss.summon(run: state.Run)
	local throne: Place = { map = run.floor, at = THRONE }
	local id = waves.spawn(run, "hollow_king", throne, waves.strength(run))
	if id then
		pincer.set_field(id, "boss", true)
		run.boss = id
	end
end

pincer.on.think("hollow_king", function(king): Intent?
	local run, phase = state.run(), king.memory.phase or 1
	local coming = PHASES[phase]
	if run and coming and king.health < king.max_health * coming.below then
		phase += 1
		king.memory.phase = phase
		pincer.set(king.entity, { speed = coming.speed })
		waves.queue(run, coming.helpers)
		screen.banner(run, coming.cry, coming.hint)
	end

	if phase == 1 then
		return { use = { "cleave", "lunge", "doom" } }
	elseif phase == 3 then
		return { use = { "quake", "doom", "soul_spiral", "cleave", "lunge" } }
	elseif king.ready.lunge then
		return { use = { "soul_ring", "lunge", "cleave" } }
	end
	-- Between lunges he circles, and lets his hounds work.
	return { orbit = 4, use = { "soul_ring", "cleave" } }
end)

-- His helpers fall with him.
pincer.on.death("hollow_king", function()
	local run = state.run()
	if run then
		run.boss, run.packs = nil, {}
		for _, monster in waves.monsters(run) do
			pincer.remove(monster)
		end
	end
end)

return boss
