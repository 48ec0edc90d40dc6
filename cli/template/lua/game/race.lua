-- The rules: runners race for a coin, and the first team to take five wins.

---@class Runner
---@field x integer
---@field y integer
---@field stick_x integer what the player holds: -1, 0 or 1. It stays until the seat's next command
---@field stick_y integer
---@field team integer counts from 0
---@field coins integer
---@field is_bot integer 1 or 0, as is the next
---@field has_forfeited integer

---@class Race
---@field random integer
---@field coin_x integer
---@field coin_y integer
---@field runners Runner[] seat 0 is at index 1

local COINS_TO_WIN = 5
local SIDE = 20
local REACH = 1
-- The order of `pairs` changes between runs, so a runner is saved in this one.
local FIELDS = { "x", "y", "stick_x", "stick_y", "team", "coins", "is_bot", "has_forfeited" }

local race = {}

---The way to tilt a stick, to get from one place to another.
---@param from integer
---@param to integer
---@return integer
function race.toward(from, to)
  return from < to and 1 or from > to and -1 or 0
end

---`math.random` is not part of the state, so it cannot be hashed.
---@param state Race
---@param sides integer
---@return integer from 0
local function roll(state, sides)
  state.random = state.random * 6364136223846793005 + 1442695040888963407
  return (state.random >> 33) % sides
end

---@param state Race
local function move_coin(state)
  state.coin_x = roll(state, SIDE)
  state.coin_y = roll(state, SIDE)
end

---@param state Race
local function run(state)
  local takers = {}
  for _, it in ipairs(state.runners) do
    if it.is_bot == 1 then
      it.stick_x, it.stick_y = race.toward(it.x, state.coin_x), race.toward(it.y, state.coin_y)
    end
    it.x = math.max(0, math.min(it.x + it.stick_x, SIDE - 1))
    it.y = math.max(0, math.min(it.y + it.stick_y, SIDE - 1))
    if math.abs(it.x - state.coin_x) <= REACH and math.abs(it.y - state.coin_y) <= REACH then
      takers[#takers + 1] = it
    end
  end
  if #takers > 0 then
    -- Drawn by lot, so that the first seat has no edge.
    local taker = takers[1 + roll(state, #takers)]
    taker.coins = taker.coins + 1
    move_coin(state)
  end
end

---A team that has given up has -1, or it could win by leaving while it leads.
---@param state Race
---@return integer[] by team plus 1
local function count_scores(state)
  local coins, plays, scores = {}, {}, {}
  for _, it in ipairs(state.runners) do
    coins[it.team + 1] = (coins[it.team + 1] or 0) + it.coins
    plays[it.team + 1] = plays[it.team + 1] or it.has_forfeited == 0
  end
  for team, own in ipairs(coins) do
    scores[team] = plays[team] and own or -1
  end
  return scores
end

---@param setup Setup
---@return Race?
---@return string? refusal
function race.start(setup)
  if setup.team_count < 2 then
    return nil, "a race needs two teams or more"
  end
  local state = { random = setup.seed, coin_x = 0, coin_y = 0, runners = {} }
  for index, seat in ipairs(setup.seats) do
    local x = roll(state, SIDE)
    local y = roll(state, SIDE)
    state.runners[index] = {
      x = x, y = y, stick_x = 0, stick_y = 0, coins = 0,
      team = seat.team, is_bot = seat.is_bot and 1 or 0, has_forfeited = 0,
    }
  end
  move_coin(state)
  return state
end

---@param state Race
---@param _ integer the frame's number
---@param entries Entry[]
---@return integer[]? places if the match ends on this frame
function race.step(state, _, entries)
  local is_over = false
  for _, entry in ipairs(entries) do
    local runner = state.runners[entry.seat + 1]
    if entry.kind == "command" then
      -- A client can send any bytes, and none may do harm.
      local x, y = entry.body:byte(1, 2)
      runner.stick_x, runner.stick_y = (x or 1) % 3 - 1, (y or 1) % 3 - 1
    elseif entry.kind == "forfeited" then
      runner.has_forfeited = 1
    end
    -- Time is up, or one team is left. The game must answer now.
    is_over = is_over or entry.kind == "end"
  end
  run(state)
  local scores, places = count_scores(state), {}
  for team, own in ipairs(scores) do
    places[team], is_over = 1, is_over or own >= COINS_TO_WIN
    for _, other in ipairs(scores) do
      places[team] = places[team] + (other > own and 1 or 0)
    end
  end
  return is_over and places or nil
end

---@param state Race
---@return string
function race.encode(state)
  local parts = { string.pack("<i8 i4 i4", state.random, state.coin_x, state.coin_y) }
  for _, runner in ipairs(state.runners) do
    for _, field in ipairs(FIELDS) do
      parts[#parts + 1] = string.pack("<i4", runner[field])
    end
  end
  return table.concat(parts)
end

---@param bytes string
---@return Race
function race.decode(bytes)
  local random, coin_x, coin_y, at = string.unpack("<i8 i4 i4", bytes)
  local runners = {}
  while at <= #bytes do
    local runner = {}
    for _, field in ipairs(FIELDS) do
      runner[field], at = string.unpack("<i4", bytes, at)
    end
    runners[#runners + 1] = runner
  end
  return { random = random, coin_x = coin_x, coin_y = coin_y, runners = runners }
end

---All that a seat of a streamed match is sent. The random state would tell where each coin will be.
---@param state Race
---@param _ integer the seat
---@return Race
function race.view(state, _)
  return { random = 0, coin_x = state.coin_x, coin_y = state.coin_y, runners = state.runners }
end

---@param state Race
---@return string json
function race.describe(state)
  local runners = {}
  for index, it in ipairs(state.runners) do
    runners[index] = ('{"at":[%d,%d],"coins":%d}'):format(it.x, it.y, it.coins)
  end
  return ('{"coin":[%d,%d],"runners":[%s]}'):format(state.coin_x, state.coin_y, table.concat(runners, ","))
end

return race
