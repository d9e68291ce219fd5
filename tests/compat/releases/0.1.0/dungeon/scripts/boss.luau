--!strict
-- The Hollow King, who fights in three phases.

local screen = require("./screen")
local state = require("./state")
local waves = require("./waves")

type Phase = { below: number, cry: string, hint: string, stats: Stats, helpers: { state.Pack } }

local THRONE = { 18.5, 7.5 }

-- Those after the first. Each begins when his health falls below a share of the whole.
local PHASES: { Phase } = {
	{
		below = 0.7,
		cry = "To me, my hounds!",
		hint = "Slip between the souls.",
		stats = { abilities = { "soul_ring", "cleave", "lunge" } },
		helpers = { { kind = "wolf", count = 5 }, { kind = "archer", count = 2 } },
	},
	{
		below = 0.35,
		cry = "The crown is mine!",
		hint = "Run when the floor turns red.",
		stats = { abilities = { "quake", "soul_ring", "cleave", "lunge" }, speed = 3.8 },
		helpers = { { kind = "hunter", count = 6 }, { kind = "shaman", count = 1 } },
	},
}

local boss = {}

function boss.summon(run: state.Run)
	local throne = { map = run.floor, at = THRONE }
	local id = waves.spawn(run, "hollow_king", throne, waves.strength(run))
	if id then
		pincer.set(id, { abilities = { "cleave", "lunge" } })
		pincer.set_field(id, "boss", true)
		run.boss = { id = id, phase = 1 }
	end
end

pincer.on.hit("hollow_king", function(event)
	local run, king = state.run(), pincer.get(event.target)
	if not (run and run.boss and king and king.alive) then
		return
	end
	local phase = PHASES[run.boss.phase]
	if phase and king.health < king.max_health * phase.below then
		run.boss.phase += 1
		pincer.set(king.id, phase.stats)
		waves.queue(run, phase.helpers)
		screen.banner(run, phase.cry, phase.hint)
	end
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
