require("./hooks")
require("./tour")
require("./stage")
require("keepsake")
