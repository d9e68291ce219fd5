-- Posts a message to the owner of a name, to one node, or to all the others.

if request.owner_of then
  local node = owner(request.owner_of)
  if not node and is_settling() then return SETTLING end
  if node and node ~= me then post(node, request.message) end
  return answer(node and node ~= me)
end

for _, node in ipairs(request.to and { request.to } or live_nodes(0)) do
  if request.to or node ~= me then post(node, request.message) end
end
return answer(cjson.null)
