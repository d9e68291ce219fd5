--!strict
-- The lich keeps its distance, then circles, and charges when it is nearly beaten.

pincer.on.think("lich", function(lich)
	local life = lich.health / lich.max_health
	if life > 2 / 3 then
		return { keep = { 4, 6 }, use = "arrow" }
	elseif life > 1 / 3 then
		return { orbit = 3.5, use = { "frost", "arrow" } }
	end
	return { use = "strike" }
end)
