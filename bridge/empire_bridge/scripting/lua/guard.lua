-- Runs one script with an allow-listed environment. Every failure ends the process through `host.stop`,
-- so there is no error for pcall, a coroutine or a __close method to swallow.
local host, job = ...

local getinfo, sethook = debug.getinfo, debug.sethook
local create, resume, status, close = coroutine.create, coroutine.resume, coroutine.status, coroutine.close
local match, gsub, sub, gmatch = string.match, string.gsub, string.sub, string.gmatch

local TICK = 1000 -- instructions between calls of the hook
local NO_MEMORY = "not enough memory"

-- The innermost line that belongs to a script, and not to the code that serves it.
local function position(thread)
  for level = 0, 100 do
    local frame = getinfo(thread or coroutine.running(), level, "Sl")
    if not frame then break end
    if sub(frame.source, 1, 1) == "@" then return sub(frame.source, 2), frame.currentline end
  end
end

local ticks = 0
local function tick()
  ticks = ticks + 1
  if ticks * TICK > job.instructions then host.stop("instructions", position()) end
  if ticks % 50 == 0 then host.note(position()) end
end

local function hooked(body)
  local thread = create(body)
  sethook(thread, tick, "", TICK) -- each coroutine has a hook of its own
  return thread
end

local function unless_out_of_memory(thread, ok, ...)
  if not ok and ... == NO_MEMORY then
    host.lift_memory_limit()
    host.stop("memory", position(thread))
  end
  return ok, ...
end

-- The hook is not called inside a C function. These can run for years, so the watchdog is told the line.
local last_watched
local function watched(name, watched_function)
  return function(...)
    last_watched = name
    host.note(position())
    return watched_function(...)
  end
end

local function copy(library, names)
  local result = {}
  for name, value in pairs(library) do
    if not names or match(names, " " .. name .. " ") then result[name] = value end
  end
  return result
end

local env = copy(_G, " _VERSION assert error getmetatable ipairs next pairs rawequal rawget rawlen rawset "
  .. "select tonumber tostring type ")
env._G, env.math, env.utf8 = env, copy(math), copy(utf8)
env.string, env.table, env.coroutine = copy(string), copy(table), copy(coroutine)
env.string.dump = nil
for name in gmatch("find match gsub rep", "%a+") do env.string[name] = watched(name, string[name]) end
for name in gmatch("move sort", "%a+") do env.table[name] = watched(name, table[name]) end
function env.string.gmatch(...) return watched("gmatch", gmatch(...)) end
getmetatable("").__index = env.string

function env.pcall(...) return unless_out_of_memory(nil, pcall(...)) end
function env.xpcall(...) return unless_out_of_memory(nil, xpcall(...)) end

env.coroutine.create = hooked
function env.coroutine.resume(thread, ...) return unless_out_of_memory(thread, resume(thread, ...)) end
function env.coroutine.close(thread) return unless_out_of_memory(nil, close(thread)) end
function env.coroutine.wrap(body)
  local thread = hooked(body)
  local function pass_on(ok, ...)
    if ok then return ... end
    if status(thread) == "dead" then unless_out_of_memory(nil, close(thread)) end
    error(..., 0)
  end
  return function(...) return pass_on(unless_out_of_memory(thread, resume(thread, ...))) end
end

function env.setmetatable(object, metatable)
  -- Lua turns hooks off while a finalizer runs.
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then error("__gc is not allowed", 0) end
  return setmetatable(object, metatable)
end

local function ask(service, ...)
  host.note(position())
  local result, problem = host.ask(service, {...})
  if problem then error(problem, 0) end
  return result
end

local function fail(problem, thread)
  host.lift_memory_limit()
  unless_out_of_memory(thread, false, problem)
  local kind = type(problem)
  if kind ~= "string" and kind ~= "number" then problem = "error with a " .. kind end
  problem = gsub(sub(problem, 1, 1000), "'watched_function'", "'" .. tostring(last_watched) .. "'")
  local name, line, rest = match(problem, "^([^\n]-):(%d+): (.*)")
  if not name or name == "empire" then
    name, line = position(thread)
  end
  host.stop("error", name, tonumber(line), rest or problem)
end

local function compile(name, source, straightened)
  local chunk, problem = load(source, "@" .. name, "t", env)
  -- A word processor's quotes and spaces are put right only where Lua can make nothing of them.
  if not chunk and straightened then chunk, problem = load(straightened, "@" .. name, "t", env) end
  return chunk or fail(problem)
end

local modules = {}
function env.require(name)
  if modules[name] == nil then
    local source = ask("module", name)
    modules[name] = compile(name .. ".lua", source)(name) or true
  end
  return modules[name]
end

local script = compile(job.name, job.source, job.straightened)
local prelude = assert(load(job.prelude, "=empire", "t", env))
-- A coroutine that dies keeps its stack, even for want of memory, when no message handler would be called.
local main = hooked(function() host.finish(prelude(ask, script, job.input)) end)
local ok, problem = resume(main)
fail(ok and "attempt to yield from outside a coroutine" or problem, main)
