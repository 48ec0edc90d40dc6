-- Plays both seats of a streamed match of `counter` and watches it, and prints its result.

-- Games often name a module by a path with slashes.
local counter, ffi, tickwarden = require("counter"), require("ffi"), require("./tickwarden")
ffi.cdef("int usleep(unsigned microseconds);")

assert(tickwarden.load("./libtickwarden_c.so"))

local function assert_raises(words, call, ...)
  local is_done, why = pcall(call, ...)
  assert(not is_done and tostring(why):find(words, 1, true), why)
end

for words, options in pairs({
  ["transport must be one of"] = { transport = "pigeon" },
  ["there is no option tranport"] = { tranport = "udp" },
  ["frames_per_poll must not be negative"] = { frames_per_poll = -1 },
  ["run_folder must be a string"] = { run_folder = 1 },
}) do
  assert_raises(words, tickwarden.connect, arg[1], "counter@1", counter, options)
end
assert_raises("rules must be a table", tickwarden.connect, arg[1], "counter@1")
assert(select(2, tickwarden.connect(arg[1], "counter@2", counter)):find("outdated"))

local first = assert(tickwarden.connect(arg[1], "counter@1", counter, { transport = "websocket", asset_cache = "" }))
local second = assert(tickwarden.connect(arg[2], "counter@1", counter, { predict = false }))
local clients, events = { first, second }, {}

local function poll_until(is_so)
  local deadline = os.time() + 120
  while not is_so() do
    assert(os.time() < deadline, "it never came to pass")
    for _, client in ipairs(clients) do
      client:poll()
      assert(not client.failure, client.failure)
    end
    for event in first:events() do
      events[event.kind] = event
    end
    -- Whatever the library holds a pointer to must outlive this.
    collectgarbage()
    ffi.C.usleep(2000)
  end
end

assert_raises("a command must be a string, and not table", first.send, first, { 1, 2 })
assert(select(2, first:send("early")):find("not being played"))
assert(second:report_progress(40) and first:ready())
poll_until(function() return first:seat_status(1) and first:seat_status(1).loading_percent == 40 end)
assert(first.status == "loading" and not first:seat_status(2) and second:ready())
poll_until(function() return first.is_predicting and second.frame > 0 end)
assert(first.is_streamed and first:game().secret == 0 and not first:waiting() and not first:ending())
assert(select(2, first:link_stats()) == "websocket" and first:input_budget().max_command_bytes == 1000)

assert(first:send("a\0c") and first:set_input("de"))
local was_predicted = false
poll_until(function()
  was_predicted = was_predicted or first:shown().count > first:game().count
  return first:game().count == 5 and second:shown().count == 5
end)
assert(was_predicted and not second.is_predicting)

assert(not second:chat("all", "cut\0short") and second:chat("all", "glück auf") and second:resume())
assert(second:pause())
poll_until(function() return first.status == "paused" and events.chat end)
assert(first.paused_by == 1 and events.chat.text == "glück auf" and events.chat.seat == 1 and first:resume())
poll_until(function() return events.declined end)
assert(events.declined.reason == "not_own_pause" and second:resume())
poll_until(function() return second.status == "playing" end)

assert(second:surrender())
clients[3] = assert(tickwarden.spectate(arg[3], "counter@1", counter))
poll_until(function() return first.status == "finished" and clients[3].status == "finished" end)
assert(first:ending().summary == '{"count":5}' and table.concat(first:ending().places) == "12")
assert(clients[3]:game().secret > 0 and first:close() and first:poll() == "finished")
assert(select(2, first:send("late")) == "the client is closed")
print(clients[3].result)
