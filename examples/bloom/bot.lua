-- Plays one seat of Bloom. LUA_CPATH must lead to the module that the Makefile builds.

package.path = (arg[0]:match("^(.*/)") or "") .. "game/?.lua;" .. package.path
local adapter, bloom, tickwarden = require("adapter"), require("bloom"), require("tickwarden")

local FRAMES_PER_SEED = 25

local ticket, cheat_at = arg[1], arg[2] == "--cheat" and math.tointeger(tonumber(arg[3] or ""))
if #arg ~= (cheat_at and 3 or 1) then
  io.stderr:write("usage: lua5.4 bot.lua TICKET [--cheat FRAME]\n")
  os.exit(2)
end

-- With --cheat it gives seat 0 another seed after that frame, once.
---@param field Field
---@param number integer
---@param entries Entry[]
local function step(field, number, entries)
  local places, summary = bloom.step(field, number, entries)
  if number == cheat_at then
    field.gardeners[1].seeds, cheat_at = field.gardeners[1].seeds + 1, nil
  end
  return places, summary
end

---A bot is outside the game, so it may use any randomness.
---@param field Field
---@return integer? cell from 0
local function choose(field)
  local bare = {}
  for cell, team in ipairs(field.cells) do
    bare[#bare + 1] = team == 0 and cell - 1 or nil
  end
  return bare[math.random(math.max(#bare, 1))]
end

local function play()
  local guest = { game = { start = bloom.start, step = step, encode = bloom.encode } }
  local client <close> = tickwarden.connect(ticket, "bloom@1", function(call, input)
    return adapter.call(guest, call, input)
  end)
  client:ready()
  local next_seed = 1
  repeat
    local state = client:poll()
    if state.frame >= next_seed and guest.state.gardeners[state.seat + 1].seeds > 0 then
      local cell = choose(guest.state)
      if cell and client:send(string.char(cell)) then
        next_seed = state.frame + FRAMES_PER_SEED
      end
    end
    tickwarden.sleep(4)
  until state.is_finished

  local state, frame, hash = client:poll(), client:ending()
  if frame then
    local hex = ("%02x"):rep(#hash):format(hash:byte(1, -1))
    print(("match %s ended on frame %d with hash %s"):format(state.match_id, frame, hex))
  end
  print(("repairs: %d"):format(state.repairs))
end

local worked, why = pcall(play)
if not worked then
  io.stderr:write("error: ", tostring(why), "\n")
  os.exit(1)
end
