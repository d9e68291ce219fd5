-- The public rooms whose codes follow `after`. Those of a dead node are passed over until reaped.

local MAX_PASSED_OVER = 4096

local index = request.mode and 'public:' .. request.mode or 'public'
local summaries, after, passed_over = {}, request.after, 0
repeat
  local codes = call('ZRANGEBYLEX', index, '(' .. after, '+', 'LIMIT', 0, request.count - #summaries)
  for _, code in ipairs(codes) do
    after = code
    if owner('r:' .. code) then
      summaries[#summaries + 1] = cjson.decode(call('HGET', 'listings', code)).summary
    else
      passed_over = passed_over + 1
    end
  end
until #codes == 0 or #summaries == request.count or passed_over > MAX_PASSED_OVER
return answer(list(summaries) or cjson.null)
