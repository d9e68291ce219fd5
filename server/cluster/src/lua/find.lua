-- The node that has a code, and its listing if there is one yet.

local node = owner('r:' .. request.code)
if not node then return is_settling() and SETTLING or answer(cjson.null) end
local listing = call('HGET', 'listings', request.code)
return answer({ node = describe(node), summary = listing and cjson.decode(listing).summary or nil })
