-- Chooses the node for a quick join or a new room, and counts it there until that node does.

local function promised(key)
  return call('ZCOUNT', 'promised:' .. key, '(' .. now, '+inf')
end

local function promise(key)
  call('ZREMRANGEBYSCORE', 'promised:' .. key, '-inf', now)
  call('ZADD', 'promised:' .. key, now + request.promise_ms, request.id)
  call('PEXPIRE', 'promised:' .. key, request.promise_ms)
end

-- Those on their way fill the node's free seats, and then rooms that it has yet to open.
local function free_seats(node, state)
  local left = (state.free_seats[request.mode] or 0) - promised(node .. ':' .. request.mode)
  return left >= 0 and left or left % request.max_heroes
end

local pinned = request.key and call('GET', 'pinned:' .. request.key)
if is_live(pinned) then return answer(describe(pinned)) end
if not is_live(me) then return SETTLING end

local nodes = live_nodes(request.margin_ms)
table.sort(nodes)
local fullest, fewest, lightest, least
for _, node in ipairs(nodes) do
  local state = status(node)
  if state.is_open then
    local seats = request.mode and free_seats(node, state) or 0
    if seats > 0 and (not fullest or seats < fewest) then fullest, fewest = node, seats end
    -- Of equals, this node, which spares a redirect.
    local load = state.load + promised(node) - (node == me and 0.5 or 0)
    if state.can_open_rooms and (not lightest or load < least) then lightest, least = node, load end
  end
end

local chosen = fullest or lightest
if not chosen then return answer(cjson.null) end
promise(chosen)
if request.mode then promise(chosen .. ':' .. request.mode) end
if request.key then call('SET', 'pinned:' .. request.key, chosen, 'PX', request.pin_ms) end
return answer(describe(chosen))
