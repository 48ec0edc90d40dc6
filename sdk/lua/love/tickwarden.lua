-- The Tickwarden client for LÖVE, or any other LuaJIT. It needs `adapter.lua` beside it, and the C
-- library. docs/guides/game/love.md shows how to use it.

local ffi = require("ffi")
local adapter = require(((...):gsub("[^./]*$", "adapter", 1)))

local tickwarden = { VERSION = "0.2.0" }

-- From tickwarden.h, which describes each.
ffi.cdef([[
typedef uint32_t TwResult;
typedef uint32_t TwEventKind;
typedef uint32_t TwReason;
typedef uint32_t TwAudience;
typedef uint32_t TwTransport;
typedef uint32_t TwWaitCause;
typedef uint32_t TwStatus;
typedef struct TwClient TwClient;
typedef struct TwOptions {
  uint32_t transport; uint32_t time_budget_us; uint32_t frames_per_poll; uint32_t max_buffer_ms; size_t history_bytes;
  const char *trusted_roots; void *predicted_state; const char *asset_cache; const char *run_folder;
} TwOptions;
typedef const uint8_t *(*TwGameFn)(void *state, uint32_t call, const uint8_t *input, size_t length);
typedef struct TwEvent {
  TwEventKind kind; TwReason reason; uint32_t seat; TwAudience audience; uint32_t first_command;
  uint32_t last_command; uint32_t frames_lost; const char *text;
} TwEvent;
typedef struct TwLinkStats {
  TwTransport transport; uint32_t round_trip_us; uint32_t jitter_us; float loss_down; float loss_up;
  uint32_t silence_ms; uint32_t buffer_ms; uint32_t frames_waited_for; uint32_t reconnects; uint32_t packets_dropped;
  uint64_t bytes_down; uint64_t bytes_up;
} TwLinkStats;
typedef struct TwWaiting { TwWaitCause cause; uint32_t elapsed_ms; uint32_t gives_up_in_ms; } TwWaiting;
typedef struct TwSeatStatus {
  uint32_t loading_percent; uint32_t behind_ms; bool is_away; uint32_t forfeits_in_ms; uint32_t pause_budget_ms;
} TwSeatStatus;
typedef struct TwInputBudget {
  uint32_t left_bytes; uint32_t burst_bytes; uint32_t bytes_per_s; uint32_t max_command_bytes;
} TwInputBudget;
typedef struct TwClientState {
  TwStatus status; int32_t seat; uint32_t frame; float fraction; bool is_predicting; uint32_t predicted_frame;
  float predicted_fraction; float catch_up_fraction; uint32_t frames_behind; uint32_t frame_period_us;
  uint32_t repairs; int32_t paused_by; uint32_t resumes_in_ms; const char *match_id; const char *prediction_fault;
  const char *result; bool is_streamed;
} TwClientState;
typedef struct TwEnding {
  uint32_t frame; uint32_t team_count; const uint8_t *places; const char *summary; uint8_t hash[16];
} TwEnding;
const char *tw_version(void);
const char *tw_last_error(void);
TwResult tw_default_options(struct TwOptions *options, size_t size);
TwResult tw_connect(const char *ticket, const char *game, TwGameFn function, void *state,
  const struct TwOptions *options, size_t size, struct TwClient **client);
TwResult tw_spectate(const char *ticket, const char *game, TwGameFn function, void *state,
  const struct TwOptions *options, size_t size, struct TwClient **client);
TwResult tw_free(struct TwClient *client);
TwResult tw_poll(struct TwClient *client, struct TwClientState *state, size_t size);
TwResult tw_ending(struct TwClient *client, struct TwEnding *ending, size_t size);
TwResult tw_next_event(struct TwClient *client, struct TwEvent *event, size_t size);
TwResult tw_link_stats(struct TwClient *client, struct TwLinkStats *stats, size_t size);
TwResult tw_waiting(struct TwClient *client, struct TwWaiting *waiting, size_t size);
TwResult tw_seat_status(struct TwClient *client, uint32_t seat, struct TwSeatStatus *status, size_t size);
TwResult tw_input_budget(struct TwClient *client, struct TwInputBudget *budget, size_t size);
TwResult tw_report_progress(struct TwClient *client, uint8_t percent);
TwResult tw_ready(struct TwClient *client);
TwResult tw_set_speed(struct TwClient *client, double speed);
TwResult tw_send(struct TwClient *client, const uint8_t *command, size_t length, uint32_t lifetime_ms,
  uint32_t *number);
TwResult tw_set_input(struct TwClient *client, const uint8_t *input, size_t length);
TwResult tw_chat(struct TwClient *client, uint32_t audience, const char *text);
TwResult tw_pause(struct TwClient *client);
TwResult tw_resume(struct TwClient *client);
TwResult tw_surrender(struct TwClient *client);
TwResult tw_leave(struct TwClient *client, uint32_t patience_ms);
]])

local OK, NOTHING = 0, 1
local STATUSES = {
  [0] = "connecting", "loading", "playing", "catching_up", "paused", "repairing", "reconnecting", "ending", "finished",
}
local EVENT_KINDS = { "chat", "refused", "declined", "moved" }
local REASONS = {
  "not_playing", "over_budget", "expired", "no_pause_left", "already_paused", "not_own_pause", "chat_too_fast",
  "unanswered", "muted",
}
local AUDIENCES = { [0] = "all", "team" }
local TRANSPORTS = { [0] = "auto", "udp", "tcp", "websocket" }
local WAIT_CAUSES = { [0] = "connection", "center", "new_server", "free_server", "other_players" }

---@type any
local C

---Where the C library may be. One that is shipped with the game comes before the system's.
---@return string[]
local function library_paths()
  local name = ({ Windows = "tickwarden_c.dll", OSX = "libtickwarden_c.dylib" })[ffi.os] or "libtickwarden_c.so"
  local files = (rawget(_G, "love") or {}).filesystem
  return files and { files.getSource() .. "/" .. name, files.getSourceBaseDirectory() .. "/" .. name, name } or { name }
end

---Loads the C library. `connect` does so by itself, so call this only to name its file, or to fail early.
---@param path string?
---@return boolean? is_loaded
---@return string? why
function tickwarden.load(path)
  local needs = ("Tickwarden's Lua module %s needs the library tickwarden_c %s, and "):format(
    tickwarden.VERSION, tickwarden.VERSION)
  local failures = {}
  for _, place in ipairs(path and { path } or library_paths()) do
    local is_loaded, library = pcall(ffi.load, place)
    if is_loaded then
      local has_version, version = pcall(function() return ffi.string(library.tw_version()) end)
      if version ~= tickwarden.VERSION then
        local found = has_version and "version " .. version or "an older build, which does not state its version"
        return nil, needs .. place .. " is " .. found
      end
      C = library
      return true
    end
    failures[#failures + 1] = tostring(library)
  end
  return nil, needs .. "no version of it could be loaded: " .. table.concat(failures, "; ")
end

---The games of all open clients, by the number that the library passes back.
---@type table<integer, Guest>
local guests = setmetatable({}, { __mode = "v" })
local guest_count = 0

---LuaJIT has few callbacks and never frees them, so all games share this one.
local call_game = ffi.cast("TwGameFn", function(number, call, input, length)
  local guest = guests[tonumber(ffi.cast("intptr_t", number))] --[[@as table]]
  -- The library reads the reply after this has returned, so it is kept from the collector.
  guest.reply = adapter.call(guest, call, length > 0 and ffi.string(input, length) or "")
  return ffi.cast("const uint8_t *", guest.reply)
end)

---@param game Game
---@return Guest guest
---@return any pointer what stands for it in the library
local function add_guest(game)
  local guest = { game = game }
  guest_count = guest_count + 1
  guests[guest_count] = guest
  return guest, ffi.cast("void *", guest_count)
end

---@param result integer
---@return true? was_done
---@return string? why
local function outcome(result)
  if result == OK then
    return true
  end
  return nil, result ~= NOTHING and ffi.string(C.tw_last_error()) or nil
end

---@param pointer any
---@return string?
local function text_at(pointer)
  return pointer ~= nil and ffi.string(pointer) or nil
end

---@param names string[] from 0
---@param name string
---@param what string
---@return integer
local function number_of(names, name, what)
  for number = 0, #names do
    if names[number] == name then
      return number
    end
  end
  error(("%s must be one of %s"):format(what, table.concat(names, ", ", 0)), 3)
end

---Raises an error at the game's own line, since the FFI's would name neither the call nor the value.
---@param value any
---@param kind type
---@param what string
local function expect(value, kind, what)
  if type(value) ~= kind then
    error(("%s must be a %s, and not %s"):format(what, kind, type(value)), 3)
  end
end

---One seat's connection to a match, or a spectator's. Its fields are as of the last poll. Those of `TwClientState` in
---tickwarden.h are all here, under the same names.
---@class Client
---@field status string "connecting", "loading", "playing", "catching_up", "paused", "repairing", "reconnecting",
---"ending" or "finished"
---@field failure string? why it has finished early
---@field seat integer counts from 0; -1 for a spectator
---@field frame integer the last that the game has run
---@field is_predicting boolean
---@field is_streamed boolean whether the server runs the game, once it has said
---@field predicted_fraction number
---@field match_id string
---@field prediction_fault string?
---@field result string? for a spectator that has finished, the center's result as JSON
---@field package native any
---@field package confirmed Guest
---@field package predicted Guest?
local Client = {}
Client.__index = Client

local STATE_FIELDS = {
  "seat", "frame", "fraction", "is_predicting", "predicted_frame", "predicted_fraction", "catch_up_fraction",
  "frames_behind", "frame_period_us", "repairs", "paused_by", "resumes_in_ms", "is_streamed",
}

---@class ClientOptions
---@field predict boolean? run a second copy of the game ahead; by default if the game has `decode`
---@field transport string? "auto", "udp", "tcp" or "websocket"
---@field time_budget_us integer? this and the rest are those of `TwOptions` in tickwarden.h
---@field frames_per_poll integer?
---@field max_buffer_ms integer?
---@field history_bytes integer?
---@field trusted_roots string?
---@field asset_cache string?
---@field run_folder string?

---@type table<string, type>
local OPTION_KINDS = {
  predict = "boolean", transport = "string", time_budget_us = "number", frames_per_poll = "number",
  max_buffer_ms = "number", history_bytes = "number", trusted_roots = "string", asset_cache = "string",
  run_folder = "string",
}

---@param open_native string
---@param ticket string
---@param version string
---@param game Game
---@param options ClientOptions
---@return Client?
---@return string? why
local function open(open_native, ticket, version, game, options)
  expect(ticket, "string", "the ticket")
  expect(version, "string", "the game's version")
  expect(game, "table", "the game's rules")
  if not C then
    local is_loaded, why = tickwarden.load()
    if not is_loaded then
      return nil, why
    end
  end
  ---@type any, any
  local native_options, native = ffi.new("TwOptions"), ffi.new("TwClient *[1]")
  C.tw_default_options(native_options, ffi.sizeof(native_options))
  for name, value in pairs(options) do
    expect(value, OPTION_KINDS[name] or error("there is no option " .. name, 2), "the option " .. name)
    if type(value) == "number" and value < 0 then
      error("the option " .. name .. " must not be negative", 2)
    elseif name ~= "predict" then
      native_options[name] = name == "transport" and number_of(TRANSPORTS, value, name) or value
    end
  end
  local client = setmetatable({ status = "connecting", seat = -1, frame = 0 }, Client)
  local confirmed
  client.confirmed, confirmed = add_guest(game)
  if options.predict or options.predict == nil and game.decode then
    client.predicted, native_options.predicted_state = add_guest(game)
  end
  local size = ffi.sizeof(native_options)
  local is_open, why = outcome(C[open_native](ticket, version, call_game, confirmed, native_options, size, native))
  client.native = is_open and ffi.gc(native[0], C.tw_free)
  return is_open and client, why
end

---Prepares to take the seat that a ticket opens. It blocks only to look up the server's name.
---@param ticket string
---@param version string the `name@version` under which the game is published
---@param game Game
---@param options ClientOptions?
---@return Client?
---@return string? why
function tickwarden.connect(ticket, version, game, options)
  return open("tw_connect", ticket, version, game, options or {})
end

---The same with a spectator's ticket. Such a client can only be polled, drawn, asked its ending and closed.
---@param ticket string
---@param version string
---@param game Game
---@param options ClientOptions?
---@return Client?
---@return string? why
function tickwarden.spectate(ticket, version, game, options)
  return open("tw_spectate", ticket, version, game, options or {})
end

---Runs the frames that are due, and sends what waits. Call it in `love.update`, after sending input.
---@return string status
function Client:poll()
  if self.native then
    ---@type any
    local state = ffi.new("TwClientState")
    local _, why = outcome(C.tw_poll(self.native, state, ffi.sizeof(state)))
    for _, name in ipairs(STATE_FIELDS) do
      self[name] = state[name]
    end
    self.status, self.failure = STATUSES[state.status], why
    self.match_id = self.match_id or text_at(state.match_id)
    self.prediction_fault, self.result = text_at(state.prediction_fault), text_at(state.result)
  end
  return self.status
end
-- The library calls the game back, which LuaJIT allows only from code that it has not compiled.
require("jit").off(Client.poll)

---The confirmed state, once there is one. Take scores, deaths and rewards from this.
---@return any
function Client:game()
  return self.confirmed.state
end

---The state to draw, which is the predicted one if there is one just now.
---@return any state
---@return number fraction how far to blend from its last frame to its present one
function Client:shown()
  return (self.is_predicting and self.predicted or self.confirmed).state, self.predicted_fraction or 0
end

---Calls the library on this client. Every call that sends gives true, or nil and why it was not taken.
---@package
---@param name string
---@return true?
---@return string?
function Client:call(name, ...)
  if not self.native then
    return nil, "the client is closed"
  end
  return outcome(C[name](self.native, ...))
end

---Gives the struct that a call fills in, or nil if it has nothing to give.
---@package
---@param name string
---@param struct string
---@return any
function Client:ask(name, struct)
  local answer = ffi.new(struct)
  return self:call(name, answer, ffi.sizeof(answer)) and answer
end

---Says that this seat has loaded. The match starts when all have.
function Client:ready() return self:call("tw_ready") end

---@param percent integer from 0 to 99
function Client:report_progress(percent) return self:call("tw_report_progress", math.max(0, math.min(percent, 99))) end

---Sends a command, and gives the number by which an event would name it.
---@param command string
---@param lifetime_ms integer? it is refused unless its frame can be back within this
---@return integer? number
---@return string? why
function Client:send(command, lifetime_ms)
  expect(command, "string", "a command")
  ---@type any
  local number = ffi.new("uint32_t[1]")
  local is_taken, why = self:call("tw_send", command, #command, lifetime_ms or 0, number)
  return is_taken and number[0], why
end

---Sets the input that the player holds, such as a stick.
---@param input string
function Client:set_input(input)
  expect(input, "string", "the input")
  return self:call("tw_set_input", input, #input)
end

---@param audience "all"|"team"
---@param text string
function Client:chat(audience, text)
  expect(text, "string", "a line of chat")
  -- A zero would end the text early. As another control character, it gets the text refused.
  return self:call("tw_chat", number_of(AUDIENCES, audience, "the audience"), (text:gsub("%z", "\1")))
end

function Client:pause() return self:call("tw_pause") end

function Client:resume() return self:call("tw_resume") end

---Gives the seat up for good. Poll on until it has finished.
function Client:surrender() return self:call("tw_surrender") end

---Has an offline run go this many times as fast as real time.
---@param speed number
function Client:set_speed(speed) return self:call("tw_set_speed", speed) end

---For `for event in client:events()`. An event has the fields of `TwEvent`, with names for the enumerations.
---@return fun(): table?
function Client:events()
  return function()
    local it = self:ask("tw_next_event", "TwEvent")
    return it and {
      kind = EVENT_KINDS[it.kind] or "other", reason = REASONS[it.reason] or "other", seat = it.seat,
      audience = AUDIENCES[it.audience], first_command = it.first_command, last_command = it.last_command,
      frames_lost = it.frames_lost, text = text_at(it.text),
    }
  end
end

---How this client's game ended, if it has. That is a claim: the result is the center's.
---@return {frame: integer, places: integer[], summary: string, hash: string}?
function Client:ending()
  local it = self:ask("tw_ending", "TwEnding")
  return it and {
    frame = it.frame, places = { ffi.string(it.places, it.team_count):byte(1, -1) }, summary = ffi.string(it.summary),
    hash = ffi.string(it.hash, 16),
  }
end

---What the client waits for, while it has no server.
---@return {cause: string, elapsed_ms: integer, gives_up_in_ms: integer}?
function Client:waiting()
  local it = self:ask("tw_waiting", "TwWaiting")
  return it and { cause = WAIT_CAUSES[it.cause], elapsed_ms = it.elapsed_ms, gives_up_in_ms = it.gives_up_in_ms }
end

---@return any stats a `TwLinkStats`
---@return string? transport the name of the one in use
function Client:link_stats()
  local stats = self:ask("tw_link_stats", "TwLinkStats")
  return stats, stats and TRANSPORTS[stats.transport]
end

---@return any budget a `TwInputBudget`, once the server has stated it
function Client:input_budget() return self:ask("tw_input_budget", "TwInputBudget") end

---@param seat integer from 0
---@return any status a `TwSeatStatus`, or nil past the last seat and before the game's start
function Client:seat_status(seat)
  local status = ffi.new("TwSeatStatus")
  return self:call("tw_seat_status", seat, status, ffi.sizeof(status)) and status
end

---Says goodbye, and whether the server has all that was sent. Call it in `love.quit`. The seat is then away, and a
---new client may take it.
---@param patience_ms integer? how long it may wait for that; a second by default
---@return boolean
function Client:close(patience_ms)
  local has_arrived = self:call("tw_leave", patience_ms or 1000) == true
  if self.native then
    C.tw_free(ffi.gc(self.native, nil --[[@as any]]))
  end
  self.native, self.status = nil, "finished"
  return has_arrived
end

return tickwarden
