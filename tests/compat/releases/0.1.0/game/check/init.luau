-- Checks, and a copy of the API that notes which of its names are used.

local check = {}

local function tracked(real: any, prefix: string): any
	return setmetatable({}, {
		__index = function(_, name)
			pincer.state["used " .. prefix .. name] = true
			return real[name]
		end,
	})
end

check.api = tracked(pincer, "")
check.store = tracked(pincer.store, "store.")

function check.unused(): { string }
	local unused = {}
	for prefix, names in { [""] = pincer, ["store."] = pincer.store, ["on."] = pincer.on } do
		for name in names do
			local is_group = prefix == "" and (name == "on" or name == "store" or name == "state")
			if not is_group and not pincer.state["used " .. prefix .. name] then
				table.insert(unused, prefix .. name)
			end
		end
	end
	return unused
end

-- A table may have more than is expected of it, as later releases add to it.
function check.has(actual: any, expected: any, where: string)
	if type(expected) == "table" and type(actual) == "table" then
		for key, value in expected do
			check.has(actual[key], value, `{where}.{key}`)
		end
	elseif actual ~= expected then
		error(`{where} is {actual}, not {expected}`, 0)
	end
end

return check
