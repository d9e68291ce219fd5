require("./purse")
require("./shop")
require("./arena")
