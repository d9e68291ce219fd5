-- Takes a name if it is free. Otherwise, answers with its owner, who may be sent a message.

local holder = owner(request.name)
if not holder and is_settling() and not request.is_new then return SETTLING end
if claim(request.name) then return answer(cjson.null) end
if request.message then post(holder, request.message) end
return answer(holder)
