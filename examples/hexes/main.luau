--!strict
-- A lever lays a bridge over the river for a while. The wolves can use it too.

local BRIDGE_SECONDS = 15

pincer.on.enter_zone("lever", function()
	if not pincer.state.has_bridge then
		pincer.state.has_bridge = true
		pincer.set_ground({ zone = "ford" }, "bridge")
		pincer.after(BRIDGE_SECONDS, "flood")
		pincer.send_all("toast", { text = "The bridge is down." })
	end
end)

pincer.on.timer("flood", function()
	pincer.state.has_bridge = false
	pincer.reset_ground({ zone = "ford" })
end)

-- The river may have closed behind the winner.
pincer.on.pickup("crown", function(event)
	pincer.send_all("banner", { text = "The crown is taken!" })
	pincer.teleport(event.hero, {})
end)
