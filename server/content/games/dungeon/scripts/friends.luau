--!strict
-- Parties and the raid's queue. The client's panel does the inviting; these are the game's rules.

local screen = require("./screen")
local state = require("./state")

-- Players are matched by the best that they have scored, in any mode.
pincer.on.queue("raid", function(event)
	if state.member(event.hero) then
		event.refuse = "They are in the middle of a run."
	end
	local rating = 0
	for _, score in state.peek(event.hero).best do
		rating = math.max(rating, score)
	end
	event.rating = rating
end)

-- The leader of a hero's party, if they are in another room.
local function distant_leader(hero: Id): PartyMember?
	local party = pincer.party.get(hero)
	local leader = party and party.members[1]
	return if leader and leader.room and not leader.hero then leader else nil
end

-- By hero, the room that it was last asked about.
local function offers(): { [Id]: string? }
	pincer.state.offers = pincer.state.offers or {}
	return pincer.state.offers
end

-- A hero in the camp is asked once for each room that its leader goes to.
pincer.on.party(function(event)
	local leader = distant_leader(event.hero)
	local room = leader and leader.room
	if state.member(event.hero) or offers()[event.hero] == room then
		return
	end
	offers()[event.hero] = room
	if not leader then
		screen.menu(event.hero, nil)
		return
	end
	screen.menu(event.hero, {
		title = `{leader.name} is in another room`,
		options = {
			{ label = "Go there", message = "follow" },
			{ label = "Stay here", message = "close" },
		},
	})
end)

pincer.on.message("follow", function(event)
	local leader = distant_leader(event.hero)
	if leader and not state.member(event.hero) then
		screen.menu(event.hero, nil)
		pincer.send_party({ event.hero }, nil, { room = leader.room })
	end
end)

pincer.on.leave(function(event)
	offers()[event.hero] = nil
end)

return {}
