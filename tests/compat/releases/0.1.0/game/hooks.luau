-- Listens to every hook, and notes whether its event has had each field, with the right type.

local EVENTS = {
	start = "mode:string",
	reload = "",
	map_start = "map:string",
	join = "hero:number name:string class:string data:table new:boolean",
	leave = "hero:number",
	away = "hero:number",
	resume = "hero:number",
	respawn = "hero:number",
	spawn = "entity:number kind:string",
	before_hit = "by:number target:number kind:string ability:string damage:number over_time:boolean",
	hit = "by:number target:number kind:string ability:string damage:number over_time:boolean",
	death = "by:number target:number kind:string",
	pickup = "hero:number item:number kind:string",
	interact = "hero:number target:number kind:string",
	arrive = "entity:number kind:string",
	enter_zone = "hero:number zone:string map:string data:table",
	leave_zone = "hero:number zone:string map:string data:table",
	portal = "hero:number portal:string from:string to:string",
	buttons = "hero:number buttons:number pressed:number released:number",
	message = "hero:number name:string data:table",
	request = "hero:number name:string data:table request:number",
	chat = "hero:number text:string to:string",
	timer = "timer:number name:string data:table",
	store = "name:string data:table value:number scores:table",
}

for hook in EVENTS do
	pincer.on[hook](function(event)
		pincer.state[`used on.{hook}`] = true
		for field, value in event do
			pincer.state[`{hook} {field}:{type(value)}`] = true
		end
	end)
end

-- What has yet to be heard.
return function(): { string }
	local unheard = {}
	for hook, fields in EVENTS do
		if not pincer.state[`used on.{hook}`] then
			table.insert(unheard, hook)
		end
		for field in string.gmatch(fields, "%S+") do
			if not pincer.state[`{hook} {field}`] then
				table.insert(unheard, `{hook} {field}`)
			end
		end
	end
	return unheard
end
