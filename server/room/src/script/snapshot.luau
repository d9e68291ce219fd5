--!strict
-- Snapshots of saved tables. Luau cannot trap a write to a plain table, so changes are found by
-- comparing, which is many times as fast here as through the host's API.
--
-- A snapshot is one list. For each table in the tree it has the table, the index of its last slot,
-- and then its keys and values in turn.

type Snapshot = { any }

-- Gives the snapshot, and how many tables and bytes of text it has. Gives nothing if the tree is
-- not plain data, or is past either limit.
local function take(root: any, most_depth: number, most_slots: number): (Snapshot?, number, number)
	local snapshot: Snapshot, top, text = {}, 0, 0
	local tables: { any }, count = { root }, 1
	local index, depth, level_end = 0, 1, 1
	while index < count do
		index += 1
		if index > level_end then
			depth, level_end = depth + 1, count
		end
		local header = top + 2
		snapshot[top + 1] = tables[index]
		snapshot[header] = header
		top = header
		for key: any, value: any in next, tables[index] do
			if type(key) == "string" then
				text += #key
			elseif type(key) ~= "number" or key * 0 ~= 0 then
				return nil, 0, 0
			end
			local kind = type(value)
			if kind == "string" then
				text += #value
			elseif kind == "table" and depth < most_depth then
				count += 1
				tables[count] = value
			elseif kind ~= "boolean" and (kind ~= "number" or value * 0 ~= 0) then
				return nil, 0, 0
			end
			snapshot[top + 1] = key
			snapshot[top + 2] = value
			top += 2
			if top > most_slots then
				return nil, 0, 0
			end
		end
		snapshot[header] = top
	end
	return snapshot, count, text
end

local function has_changed(snapshot: Snapshot): boolean
	local at, top = 1, #snapshot
	while at <= top do
		local live, last = snapshot[at], snapshot[at + 1]
		at += 2
		for key, value in next, live do
			if at > last or not (rawequal(key, snapshot[at]) and rawequal(value, snapshot[at + 1])) then
				return true
			end
			at += 2
		end
		if at <= last then
			return true
		end
	end
	return false
end

-- Whether all that the snapshot has is still there, or has become NaN.
local function has_only_grown(snapshot: Snapshot): boolean
	local at, top = 1, #snapshot
	while at <= top do
		local live, last = snapshot[at], snapshot[at + 1]
		for slot = at + 2, last, 2 do
			local value = rawget(live, snapshot[slot])
			if not rawequal(value, snapshot[slot + 1]) and rawequal(value, value) then
				return false
			end
		end
		at = last + 1
	end
	return true
end

return { take = take, has_changed = has_changed, has_only_grown = has_only_grown }
