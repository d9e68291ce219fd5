-- Library calls that can take seconds with no step between, made to pay before they begin.

local spend = ...
local find, split, move, sort = string.find, string.split, table.move, table.sort

local function charge(steps)
	if steps >= 10 then
		spend(steps)
	end
end

-- A plain search may compare the whole of one text at each place in the other.
local function charge_search(text, sought)
	if type(text) == "string" and type(sought) == "string" then
		charge(#text * #sought / 4096)
	end
end

function string.find(text, sought, ...)
	charge_search(text, sought)
	return find(text, sought, ...)
end

function string.split(text, ...)
	charge_search(text, ...)
	return split(text, ...)
end

function table.move(from, first, last, ...)
	charge(math.abs((tonumber(last) or 0) - (tonumber(first) or 0)) / 16)
	return move(from, first, last, ...)
end

function table.sort(list, ...)
	charge(if type(list) == "table" then rawlen(list) / 2 else 0)
	return sort(list, ...)
end
