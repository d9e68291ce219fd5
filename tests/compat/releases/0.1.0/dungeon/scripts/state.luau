--!strict
-- All that the game remembers. A room's part is in `pincer.state`, so that it outlives a reload.

-- A hero's part in a run.
export type Member = {
	score: number,
	ranks: { [string]: number }, -- how often it has taken each upgrade
	picks: number, -- upgrades that it has earned and not yet chosen
	offer: { string }?,
	hounds: { Id },
	revival: number, -- seconds for which a friend has stood by it
}

export type Pack = { kind: string, count: number }

export type Run = {
	phase: "rest" | "fight" | "over",
	deadline: number, -- when the phase ends at the latest
	wave: number,
	floor: string,
	crowd: number, -- how many times a lone hero's monsters this wave has
	packs: { Pack }, -- yet to come
	next_pack: number,
	boss: { id: Id, phase: number }?,
	level: number,
	experience: number,
	bonus_picks: number,
	party: { [Id]: Member },
	timer: number,
}

-- What a character keeps from one visit to the next.
export type Save = {
	coins: number,
	best: { [string]: number }, -- by mode
	gear: { [string]: number }, -- ranks bought from the smith
}

local state = {}

function state.run(): Run?
	return pincer.state.run
end

function state.set_run(run: Run?)
	pincer.state.run = run
end

function state.member(hero: Id?): Member?
	local run = state.run()
	return if run and hero then run.party[hero] else nil
end

function state.save(hero: Id): Save
	local saved = pincer.saved(hero)
	saved.coins = saved.coins or 0
	saved.best = saved.best or {}
	saved.gear = saved.gear or {}
	return saved :: any
end

return state
