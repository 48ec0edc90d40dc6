require("adapter").serve(require("bloom"))
