-- Ends this node's lease now.

for _, name in ipairs(call('SMEMBERS', 'owned:' .. me)) do release(me, name) end
call('ZREM', 'leases', me)
call('HDEL', 'nodes', me)
call('HDEL', 'beats', me)
call('DEL', 'inbox:' .. me)
return answer(cjson.null)
