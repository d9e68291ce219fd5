--!strict
-- A character's best score is in its save. The leaderboard, one for each mode, is in the store.

local state = require("./state")

local ROWS = 5
-- Other rooms add scores too.
local REFRESH_SECONDS = 60

local function refresh()
	pincer.store.top(pincer.room().mode, ROWS, "leaders")
end

pincer.on.start(function()
	refresh()
	pincer.every(REFRESH_SECONDS, "refresh_leaders")
end)
pincer.on.timer("refresh_leaders", refresh)

-- If the store is down, the board stays as it was.
pincer.on.store("leaders", function(event)
	local rows = {}
	for index, entry in event.scores or {} :: { Score } do
		rows[index] = { name = entry.name, value = entry.score }
	end
	if #rows > 0 then
		pincer.set_room_field("board", { title = "Best runs", rows = rows })
	end
end)

-- A party's scores are stored together, and one look at the board will do for them all.
pincer.on.store("submitted", function()
	if pincer.state.board_timer then
		pincer.cancel(pincer.state.board_timer)
	end
	pincer.state.board_timer = pincer.after(0.5, "refresh_leaders")
end)

local scores = {}

-- Returns whether it is the character's best.
function scores.record(hero: Id, score: number): boolean
	local mode, best = pincer.room().mode, state.save(hero).best
	if score > 0 then
		pincer.store.submit(mode, hero, score, "submitted")
	end
	local is_best = score > (best[mode] or 0)
	if is_best then
		best[mode] = score
	end
	return is_best
end

return scores
