-- A node, if it is live.

if is_live(request.id) then return answer(describe(request.id)) end
return is_settling() and SETTLING or answer(cjson.null)
