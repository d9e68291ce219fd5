-- Goes before every script. Under the cluster's prefix, the keys are:
--
--   leases               sorted set  node → when its lease ends
--   nodes                hash        node → its last status, as JSON
--   beats                hash        node → the number of its last heartbeat
--   owners               hash        name → node. A name is r:CODE or p:PLAYER.
--   owned:NODE           set         that node's names
--   listings             hash        code → its listing, as JSON
--   public, public:MODE  sorted set  the codes of public rooms, in order
--   promised:NODE[:MODE] sorted set  reservation → when it lapses
--   pinned:KEY           string      the node that a request to open a room was sent to
--   inbox:NODE           list        messages
--   coordinator          string      the node that keeps the parties, with a lease of its own
--   pulse                string      exists while any node has a lease
--   settling             string      exists while nodes list themselves again after an outage
--
-- Whatever a node owns is void once its lease has ended.

local prefix, me, request = ARGV[1], ARGV[2], cjson.decode(ARGV[3])
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local INBOX_LENGTH, INBOX_MS = 4096, 60000

local function call(command, key, ...)
  return redis.call(command, prefix .. key, ...)
end

local function is_live(node)
  return node and tonumber(call('ZSCORE', 'leases', node) or 0) > now
end

local function live_nodes(margin)
  return call('ZRANGEBYSCORE', 'leases', '(' .. (now + margin), '+inf')
end

local function status(node)
  return cjson.decode(call('HGET', 'nodes', node))
end

local function describe(node)
  return { id = node, url = status(node).url }
end

local function owner(name)
  local node = call('HGET', 'owners', name)
  return is_live(node) and node
end

-- While this is so, that nobody owns a name does not show that it is free.
local function is_settling()
  return not is_live(me) or call('EXISTS', 'settling') == 1
end

local function unlist(code)
  local listing = call('HGET', 'listings', code)
  if listing then
    call('HDEL', 'listings', code)
    call('ZREM', 'public', code)
    call('ZREM', 'public:' .. cjson.decode(listing).mode, code)
  end
end

local function enlist(listing)
  unlist(listing.code)
  call('HSET', 'listings', listing.code, cjson.encode(listing))
  if listing.is_public then
    call('ZADD', 'public', 0, listing.code)
    call('ZADD', 'public:' .. listing.mode, 0, listing.code)
  end
end

local function release(node, name)
  call('SREM', 'owned:' .. node, name)
  if call('HGET', 'owners', name) == node then
    call('HDEL', 'owners', name)
    if name:sub(1, 2) == 'r:' then unlist(name:sub(3)) end
  end
end

-- Takes a name, unless another live node has it.
local function claim(name)
  local holder = call('HGET', 'owners', name)
  if holder == me then return true end
  if is_live(holder) then return false end
  if holder then release(holder, name) end
  call('HSET', 'owners', name, me)
  call('SADD', 'owned:' .. me, name)
  return true
end

local function post(node, message)
  local inbox = 'inbox:' .. node
  call('RPUSH', inbox, message)
  call('LTRIM', inbox, -INBOX_LENGTH, -1)
  call('PEXPIRE', inbox, INBOX_MS)
end

-- cjson would write an empty list as an object.
local function list(items)
  return items[1] and items or nil
end

local function answer(value)
  return cjson.encode({ answer = value })
end

local SETTLING = '"settling"'
