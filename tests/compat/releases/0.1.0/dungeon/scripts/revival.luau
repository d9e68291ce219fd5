--!strict
-- A fallen hero stays down until a friend has stood by it for a while, or the wave is won.

local state = require("./state")

local SECONDS = 2
local REACH = 1.8

local revival = {}

function revival.raise(id: Id, member: state.Member)
	local hero = pincer.get(id)
	if hero and not hero.alive then
		pincer.revive(id)
		pincer.set(id, { health = math.ceil(hero.max_health / 2) })
	end
	member.revival = 0
	pincer.set_field(id, "label", nil)
end

-- Returns whether anyone is on their feet.
function revival.tend(run: state.Run, elapsed: number): boolean
	local anyone_stands = false
	for id, member in run.party do
		if assert(pincer.get(id)).alive then
			anyone_stands = true
			pincer.set_field(id, "label", nil)
			continue
		end
		local helped = #pincer.find({ near = id, radius = REACH, type = "hero", limit = 1 }) > 0
		member.revival = if helped then member.revival + elapsed else 0
		if member.revival >= SECONDS then
			revival.raise(id, member)
		else
			local percent = math.floor(100 * member.revival / SECONDS)
			local label = if helped then `Reviving {percent}%` else "Stand here to revive"
			pincer.set_field(id, "label", label)
		end
	end
	return anyone_stands
end

return revival
