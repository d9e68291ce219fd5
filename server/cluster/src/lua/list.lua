-- Lists one room, unless another node has its code.

local is_mine = claim('r:' .. request.code)
if is_mine then enlist(request) end
return answer(is_mine)
