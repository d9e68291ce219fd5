--!strict
-- `pincer test classics` runs these.

test("the lich keeps its distance, and charges when it is nearly beaten", function()
	local ada = server.join("ada")
	pincer.teleport(ada.hero, { map = "hunts", at = { 75.5, 11.5 } })
	local lich = pincer.find({ kind = "lich" })[1]
	local function is_close(): boolean
		return #pincer.find({ kind = "lich", near = ada.hero, radius = 2.5 }) > 0
	end
	server.advance(3)
	expect(is_close(), "close while it is well").to_be(false)

	pincer.damage(lich, assert(pincer.get(lich)).health - 90)
	expect(server.advance_until(is_close), "seconds to close in").to_be_below(3)
end)
