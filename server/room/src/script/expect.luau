-- `expect`, whose errors say what was wanted and what was there.

local MAX_SHOWN = 200

local function sorted_keys(value: { [any]: any }): { any }
	local keys = {}
	for key in pairs(value) do
		table.insert(keys, key)
	end
	table.sort(keys, function(a: any, b: any): boolean
		return if type(a) == "number" and type(b) == "number" then a < b else tostring(a) < tostring(b)
	end)
	return keys
end

local function is_name(key: any): boolean
	return type(key) == "string" and string.match(key, "^[%a_][%w_]*$") ~= nil
end

local function write(value: any, depth: number): string
	if type(value) == "string" then
		return (string.gsub(string.format("%q", value), "\n", "n"))
	elseif type(value) ~= "table" then
		return if type(value) == "function" then "a function" else tostring(value)
	elseif depth == 0 then
		return "{…}"
	end
	local parts, length = {}, 0
	for index, key in sorted_keys(value) do
		local label = if key == index then "" elseif is_name(key) then `{key} = ` else `[{write(key, 0)}] = `
		parts[index] = label .. write(value[key], depth - 1)
		length += #parts[index]
		if length > MAX_SHOWN then
			break
		end
	end
	return if #parts == 0 then "{}" else "{ " .. table.concat(parts, ", ") .. " }"
end

local function show(value: any): string
	local text = write(value, 5)
	return if #text > MAX_SHOWN then string.sub(text, 1, MAX_SHOWN) .. "…" else text
end

type Difference = { path: string, actual: any, expected: any }

-- The first place where two values differ. With `is_partial`, only the expected keys count.
local function difference(actual: any, expected: any, is_partial: boolean): Difference?
	-- Pairs of tables that have been met, so that a cycle ends.
	local met: { [any]: { [any]: boolean } } = {}
	local function compare(one: any, other: any, path: string): Difference?
		if type(one) ~= "table" or type(other) ~= "table" then
			return if one == other then nil else { path = path, actual = one, expected = other }
		end
		met[one] = met[one] or {}
		if met[one][other] then
			return nil
		end
		met[one][other] = true
		local keys = sorted_keys(other)
		if not is_partial then
			for _, key in sorted_keys(one) do
				table.insert(keys, key)
			end
		end
		for _, key in keys do
			local found = compare(one[key], other[key], path .. if is_name(key) then `.{key}` else `[{show(key)}]`)
			if found then
				return found
			end
		end
		return nil
	end
	return compare(actual, expected, "")
end

-- Refuses a name that is not there, and `thing:call(x)`, which would pass `thing` for `x` and might
-- then check the wrong value. `getters` give the members that change, from their names.
local function guard(functions: any, what: string, getters: any?): any
	for name, call in pairs(functions) do
		if type(call) == "function" then
			functions[name] = function(...: any): ...any
				if select("#", ...) > 0 and (...) == functions then
					error(`call \`{name}\` with a dot, and not a colon`, 0)
				end
				return (call :: any)(...)
			end
		end
	end
	return setmetatable(functions, {
		__index = function(_: any, key: any): any
			if getters and getters[key] then
				return getters[key](key)
			end
			error(`{what} has no \`{key}\`; it has {table.concat(sorted_keys(functions), ", ")}`, 0)
		end,
	})
end

-- For each `expect` that has yet to check anything, an error with its line.
local unchecked: { [any]: string } = {}

local function expect(actual: any, what: string?): Expectation
	local key = {}
	unchecked[key] = select(2, pcall(error :: any, "this `expect` checks nothing; add a call such as `.to_be(true)`", 3)) :: any

	local function check(holds: boolean, wanted: string, other: any, remark: string?)
		unchecked[key] = nil
		if not holds then
			local subject = if what then `{what}: ` else ""
			error(`{subject}expected {wanted}{show(other)}, but got {show(actual)}{remark or ""}`, 0)
		end
	end
	local function check_alike(expected: any, is_partial: boolean)
		local found = difference(actual, expected, is_partial)
		unchecked[key] = nil
		if found then
			local remark = `; {found.path} is {show(found.actual)}, not {show(found.expected)}`
			check(false, if is_partial then "a match for " else "", expected, if found.path == "" then nil else remark)
		end
	end
	local is_number = type(actual) == "number"

	return guard({
		to_be = function(expected: any)
			check_alike(expected, false)
		end,
		not_to_be = function(other: any)
			check(difference(actual, other, false) ~= nil, "anything but ", other)
		end,
		to_be_near = function(expected: number, tolerance: number?)
			local most = tolerance or 0.1
			check(is_number and math.abs(actual - expected) <= most, `within {most} of `, expected)
		end,
		to_be_above = function(bound: number)
			check(is_number and actual > bound, "more than ", bound)
		end,
		to_be_below = function(bound: number)
			check(is_number and actual < bound, "less than ", bound)
		end,
		to_match = function(expected: { [any]: any })
			check_alike(expected, true)
		end,
		to_contain = function(part: any)
			local has = type(actual) == "string" and type(part) == "string" and string.find(actual, part, 1, true) ~= nil
			if type(actual) == "table" then
				for _, item in pairs(actual :: { [any]: any }) do
					has = has or difference(item, part, true) == nil
				end
			end
			check(has, "something that contains ", part)
		end,
		to_fail = function(text: string?)
			assert(type(actual) == "function", "`to_fail` needs a function to call")
			local has_returned, cause = pcall(actual :: () -> any)
			if has_returned then
				error("expected an error, but there was none", 0)
			end
			actual = tostring(cause)
			check(string.find(actual, text or "", 1, true) ~= nil, "an error with ", text)
		end,
	}, "`expect(…)`")
end

-- Runs a test's function.
local function run(body: () -> ())
	body()
	local _, complaint = next(unchecked)
	if complaint then
		error(complaint, 0)
	end
end

return { expect = expect, run = run, guard = guard }
