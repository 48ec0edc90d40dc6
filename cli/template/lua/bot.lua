-- Takes the seat that a ticket opens, and plays it with a bot.

local here = arg[0]:match("^(.*/)") or "./"
package.path, package.cpath = here .. "game/?.lua", here .. "build/?.so"
local adapter, race, tickwarden = require("adapter"), require("race"), require("tickwarden")

-- The version that this client is published as. `serve --dev` takes any.
local GAME = "{{name}}@1"

local function play()
  local ticket = assert(arg[1], "give a ticket, which `tickwarden match create` prints")
  local guest = { game = race }
  local client <close> = tickwarden.connect(ticket, GAME, function(call, input)
    return adapter.call(guest, call, input)
  end)
  client:ready()
  -- Each poll runs the frames that have come. A real game polls once per display frame.
  repeat
    local status = client:poll()
    local state = guest.state
    if state then
      -- A client never changes the game. Its input comes back in a frame, and till then the runner
      -- goes on as it was.
      local own = state.runners[status.seat + 1]
      local x, y = own.x + own.stick_x, own.y + own.stick_y
      client:set_input(string.char(1 + race.toward(x, state.coin_x), 1 + race.toward(y, state.coin_y)))
    end
    tickwarden.sleep(8)
  until status.is_finished
end

local worked, why = pcall(play)
if not worked then
  io.stderr:write("error: ", tostring(why), "\n")
  os.exit(1)
end
