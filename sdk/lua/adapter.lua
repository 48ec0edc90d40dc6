-- The game ABI for Lua 5.4, which suits any game of the shape `Game` below.

---@class SeatSetup
---@field team integer counts from 0
---@field is_bot boolean
---@field is_open boolean nobody has it yet
---@field data string JSON, or empty

---@class Setup
---@field seed integer
---@field frame_rate integer
---@field config string JSON, or empty
---@field seats SeatSetup[] seat 0 is at index 1
---@field team_count integer
---@field assets string[] the files that the match names, in its order

---@class Entry
---@field kind "command"|"disconnected"|"reconnected"|"forfeited"|"end"|"backend"|"joined"
---@field seat integer counts from 0; 255 for none
---@field body string for a command, whatever the client sent; for "backend" and "joined", JSON

---@class Game
---@field start fun(setup: Setup): any, string? the state, or nil and why the setup is refused
---@field step fun(state: any, number: integer, entries: Entry[]): integer[]?, string? places and summary, at the end
---@field encode fun(state: any): string all of the state, in a fixed order
---@field decode (fun(bytes: string, replaced: any): any)? gives snapshots; nil refuses one. In a match with assets,
---`replaced` is a state from which to take what was made of those
---@field describe (fun(state: any): string)? the state as JSON
---@field view (fun(state: any, seat: integer): any)? for streamed matches: a new state, of only what this seat (from 0)
---may know. It needs `decode`
---@field teams_share_views boolean? whether teammates always get the same view

local adapter = {}

local ABI_VERSION = 1
local START, STEP, HASH, SAVE, LOAD, DESCRIBE, VIEW, TEAMS_SHARE_VIEWS = 1, 2, 3, 4, 5, 6, 7, 8
local DONE, REFUSED, UNSUPPORTED, FAILED = 0, 1, 2, 3
local KINDS = { [0] = "command", "disconnected", "reconnected", "forfeited", "end", "backend", "joined" }

---@param input string
---@return Setup
local function read_setup(input)
  local _, seed, frame_rate, config, count, at = string.unpack("<I4 i8 I4 s4 I4", input)
  local setup = { seed = seed, frame_rate = frame_rate, config = config, seats = {}, team_count = 0, assets = {} }
  for index = 1, count do
    local record
    record, at = string.unpack("<s4", input, at)
    local team, flags, data = string.unpack("<B B s4", record)
    setup.seats[index] = { team = team, is_bot = flags & 1 == 1, is_open = flags & 2 == 2, data = data }
    setup.team_count = math.max(setup.team_count, team + 1)
  end
  if at <= #input then
    count, at = string.unpack("<I4", input, at)
    for index = 1, count do
      setup.assets[index], at = string.unpack("<s4", input, at)
    end
  end
  return setup
end

---@param input string
---@return integer number
---@return Entry[] entries without those of kinds that it does not know
local function read_frame(input)
  local number, at = string.unpack("<I4", input)
  local entries = {}
  while at <= #input do
    local kind, seat, body
    kind, seat, body, at = string.unpack("<B B s4", input, at)
    entries[#entries + 1] = KINDS[kind] and { kind = KINDS[kind], seat = seat, body = body }
  end
  return number, entries
end

---The 128-bit FNV-1a.
---@param bytes string
---@return string
local function hash(bytes)
  local high, low = 0x6c62272e07bb0142, 0x62b821756295c58d
  for at = 1, #bytes do
    low = low ~ bytes:byte(at)
    -- Times 2^88 + 0x13b.
    local carry = ((low >> 32) * 0x13b + (((low & 0xffffffff) * 0x13b) >> 32)) >> 32
    high, low = high * 0x13b + carry + (low << 24), low * 0x13b
  end
  return string.pack("<i8 i8", low, high)
end

---@class Guest
---@field game Game
---@field state any

---@param guest Guest
---@param call integer
---@param input string
---@return integer status
---@return string? body
local function run(guest, call, input)
  local game = guest.game
  if call == START then
    local reason
    guest.state, reason = game.start(read_setup(input))
    return guest.state and DONE or REFUSED, reason
  elseif call == STEP then
    local places, summary = game.step(guest.state, read_frame(input))
    return DONE, places and string.pack("<s4 s4", string.char(table.unpack(places)), summary or "")
  elseif call == HASH then
    return DONE, hash(game.encode(guest.state))
  elseif call == SAVE and game.decode then
    return DONE, game.encode(guest.state)
  elseif call == LOAD and game.decode then
    local loaded = game.decode(input, guest.state)
    guest.state = loaded or guest.state
    return loaded and DONE or REFUSED, not loaded and "the snapshot is damaged" or nil
  elseif call == DESCRIBE and game.describe then
    return DONE, game.describe(guest.state)
  elseif call == VIEW and game.view then
    return DONE, game.encode(game.view(guest.state, input:byte()))
  elseif call == TEAMS_SHARE_VIEWS then
    return DONE, game.teams_share_views and "\1" or "\0"
  end
  return UNSUPPORTED
end

---Runs one call, and gives the whole reply. An error in the game becomes a failure.
---@param guest Guest
---@param call integer
---@param input string
---@return string
function adapter.call(guest, call, input)
  local worked, status, body = pcall(run, guest, call, input)
  return string.pack("<I4 s4", worked and status or FAILED, worked and (body or "") or tostring(status))
end

---Answers calls on stdin and stdout until stdin closes. `print` and `io.write` go to stderr.
---@param game Game
function adapter.serve(game)
  io.output(io.stderr)
  rawset(_G, "print", function(...)
    for index = 1, select("#", ...) do
      io.write(index > 1 and "\t" or "", tostring((select(index, ...))))
    end
    io.write("\n")
  end)
  local guest = { game = game }
  assert(io.stdout:write("\0twg", string.pack("<I4", ABI_VERSION))):flush()
  for header in io.stdin:lines(8) do
    local call, length = string.unpack("<I4 I4", header)
    -- To read nothing would wait for the next call.
    local input = length > 0 and io.stdin:read(length) or ""
    assert(io.stdout:write(adapter.call(guest, call, input))):flush()
  end
end

return adapter
