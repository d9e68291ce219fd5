-- Answers with the node that keeps the parties. If none does, this one takes them on.

local holder = call('GET', 'coordinator')
if request.is_resigning then
  if holder == me then call('DEL', 'coordinator') end
  return answer(cjson.null)
end

-- After an outage, the node that has kept them all along gets the first chance.
if holder == me or not holder and (request.is_incumbent or not is_settling()) then
  call('SET', 'coordinator', me, 'PX', request.lease_ms)
  holder = me
end
return answer(holder or cjson.null)
