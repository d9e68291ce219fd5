-- In the arena, and only there, heroes can hurt each other.

local purse = require("./purse")

pincer.on.enter_zone("arena", function(event)
	pincer.set(event.hero, { team = "duellists" })
	pincer.send(event.hero, "banner", { text = "The arena", detail = "Anyone here may strike you" })
end)

pincer.on.leave_zone("arena", function(event)
	pincer.set(event.hero, { team = "heroes" })
end)

pincer.on.death("hero", function(event)
	local winner = pincer.get(event.by)
	if winner and winner.type == "hero" then
		local saved = pincer.saved(winner.id)
		saved.wins = (saved.wins or 0) + 1
		purse.change(winner.id, 3)
		pincer.send_near(winner.id, 20, "toast", { text = `{winner.name} has won a duel.` })
	end
end)

return nil
