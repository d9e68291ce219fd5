--!strict
-- The Hollow King. Each module listens for its own events.

require("./camp") -- joining, the trainers and the smith
require("./run") -- from the portal to a victory or a wipe
require("./combat") -- what changes a blow, and what follows a kill
require("./loot")
