-- Posts a message to one node, or to all the others.

for _, node in ipairs(request.to and { request.to } or live_nodes(0)) do
  if request.to or node ~= me then post(node, request.message) end
end
return answer(cjson.null)
