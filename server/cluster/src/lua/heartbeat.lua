-- Renews this node's lease, applies its changes, and clears away a little of a dead node.

local REAPED_PER_BEAT = 1000

-- Changes are against the last heartbeat, which Redis may have lost or others may have voided.
local follows = is_live(me) and tonumber(call('HGET', 'beats', me)) == request.beat - 1
if not follows and not request.is_whole then return answer(cjson.null) end

if request.was_listed and call('EXISTS', 'pulse') == 0 then
  call('SET', 'settling', 1, 'PX', request.settle_ms)
end
call('SET', 'pulse', 1, 'PX', request.lease_ms)
call('ZADD', 'leases', now + request.lease_ms, me)
call('HSET', 'nodes', me, request.status)
call('HSET', 'beats', me, request.beat)

for _, name in ipairs(request.is_whole and call('SMEMBERS', 'owned:' .. me) or request.released) do
  release(me, name)
end
local lost = {}
for _, name in ipairs(request.claimed) do
  if not claim(name) then lost[#lost + 1] = name end
end
for _, listing in ipairs(request.listings) do
  if call('HGET', 'owners', 'r:' .. listing.code) == me then enlist(listing) end
end
for _, reservation in ipairs(request.arrived) do
  call('ZREM', 'promised:' .. me, reservation.id)
  call('ZREM', 'promised:' .. me .. ':' .. reservation.mode, reservation.id)
end

local dead = not is_settling() and call('ZRANGEBYSCORE', 'leases', '-inf', now, 'LIMIT', 0, 1)[1]
if dead then
  for _, name in ipairs(call('SPOP', 'owned:' .. dead, REAPED_PER_BEAT)) do release(dead, name) end
  if call('EXISTS', 'owned:' .. dead) == 0 then
    call('ZREM', 'leases', dead)
    call('HDEL', 'nodes', dead)
    call('HDEL', 'beats', dead)
  end
end

local nodes = {}
for index, node in ipairs(live_nodes(0)) do nodes[index] = describe(node) end
return answer({ nodes = nodes, lost = list(lost) })
