-- The live node that owns a name.

local node = owner(request.name)
if node then return answer(describe(node)) end
return is_settling() and SETTLING or answer(cjson.null)
