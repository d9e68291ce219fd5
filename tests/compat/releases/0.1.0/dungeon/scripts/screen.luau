--!strict
-- The fields and messages that the built-in client shows. Pincer's docs/web-client.md lists them.

local state = require("./state")

export type Row = { label: string, value: string | number, max: number? }
export type Option = {
	label: string,
	detail: string?,
	message: string?,
	request: string?,
	data: Data,
	disabled: boolean?,
}
export type Menu = { title: string, text: string?, options: { Option } }

local screen = {}

function screen.banner(run: state.Run, text: string, detail: string?)
	for hero in run.party do
		pincer.send(hero, "banner", { text = text, detail = detail })
	end
end

function screen.toast(hero: Id, text: string)
	pincer.send(hero, "toast", { text = text })
end

function screen.menu(hero: Id, menu: Menu?)
	pincer.set_field(hero, "menu", menu, "owner")
end

-- A hero's own rows, below those of the room.
function screen.show_hero(hero: Id)
	local member, save = state.member(hero), state.save(hero)
	local rows: { Row } = {
		if member
			then { label = "Score", value = math.floor(member.score) }
			else { label = "Goal", value = "Enter the portal" },
		{ label = "Best", value = save.best[pincer.room().mode] or 0 },
		{ label = "Coins", value = save.coins },
	}
	pincer.set_field(hero, "hud", rows, "owner")
end

return screen
