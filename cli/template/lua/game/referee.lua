require("adapter").serve(require("race"))
