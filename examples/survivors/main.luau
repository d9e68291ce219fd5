require("./lobby")
require("./run")
require("./upgrades")
