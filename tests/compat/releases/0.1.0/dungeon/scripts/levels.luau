--!strict
-- The party shares its experience. Each level lets every member choose one upgrade of three.
-- A choice waits for as long as its player likes, and the fight goes on meanwhile.

local screen = require("./screen")
local state = require("./state")
local upgrades = require("./upgrades")

local CHOICES = 3

local by_name: { [string]: upgrades.Upgrade } = {}
for _, upgrade in upgrades do
	by_name[upgrade.name] = upgrade
end

local function has_bolts(hero: Id): boolean
	for _, name in assert(pincer.get(hero)).abilities do
		if assert(pincer.ability(hero, name)).count then
			return true
		end
	end
	return false
end

local function draw_offer(hero: Id, member: state.Member): { string }
	local deck, offer, shoots = {}, {}, has_bolts(hero)
	for _, upgrade in upgrades do
		local rank = member.ranks[upgrade.name] or 0
		if rank < upgrade.most and (shoots or not upgrade.needs_bolts) then
			table.insert(deck, upgrade.name)
		end
	end
	while #offer < CHOICES and #deck > 0 do
		table.insert(offer, table.remove(deck, pincer.random(#deck)) :: string)
	end
	return offer
end

local function show_offer(hero: Id, member: state.Member)
	local offer = if member.picks > 0 then member.offer or draw_offer(hero, member) else {}
	if #offer == 0 then
		screen.menu(hero, nil)
		return
	end
	member.offer = offer
	local options: { screen.Option } = {}
	for index, name in offer do
		local rank = (member.ranks[name] or 0) + 1
		local label = if rank > 1 then `{name} {rank}` else name
		options[index] =
			{ label = label, detail = by_name[name].detail, message = "pick", data = name }
	end
	local text = if member.picks > 1 then `{member.picks} to choose` else nil
	screen.menu(hero, { title = "Choose an upgrade", text = text, options = options })
end

-- `data` is whatever the client sent, so it counts only if it is on offer.
pincer.on.message("pick", function(event)
	local member = state.member(event.hero)
	if not (member and member.offer and event.data and table.find(member.offer, event.data)) then
		return
	end
	local upgrade = by_name[event.data]
	member.ranks[upgrade.name] = (member.ranks[upgrade.name] or 0) + 1
	member.picks -= 1
	member.offer = nil
	if upgrade.apply then
		upgrade.apply(event.hero, member)
	end
	show_offer(event.hero, member)
end)

local levels = {}

function levels.needed(run: state.Run): number
	return 50 + 22 * run.level
end

local function grant_pick(run: state.Run)
	for hero, member in run.party do
		member.picks += 1
		show_offer(hero, member)
	end
end

function levels.gain(run: state.Run, experience: number)
	run.experience += experience
	while run.experience >= levels.needed(run) do
		run.experience -= levels.needed(run)
		run.level += 1
		grant_pick(run)
	end
end

function levels.grant_bonus(run: state.Run)
	run.bonus_picks += 1
	grant_pick(run)
end

-- A latecomer gets as many upgrades as those who were there from the start.
function levels.catch_up(run: state.Run, hero: Id, member: state.Member)
	member.picks = run.level - 1 + run.bonus_picks
	show_offer(hero, member)
end

return levels
