-- What house rules see. The script is run once to declare its rules, and afresh for each call of a hook.
local ask, script, given = ...
local type, error, ipairs, tostring, select = type, error, ipairs, tostring, select
local concat = table.concat

local HOOKS = {"on_turn", "on_message", "check_victory", "on_victory"}
local in_hook = false

local function declaration(name)
  return function(declared)
    if in_hook then error(name .. " belongs at the top of the script, and not in a hook", 0) end
    if not given.hook then ask(name, declared or false) end
  end
end

calendar, effect = declaration("calendar"), declaration("effect")
function MinYear(year) return {"MinYear", year or false, "World"} end

local function deed(name, ...)
  if not in_hook then error("house." .. name .. " works only in a hook", 0) end
  ask(name, ...)
end

local function as_text(value)
  local kind = type(value)
  if kind ~= "string" and kind ~= "number" then error("expected text, not " .. kind, 0) end
  return concat {value}
end

local function number_of(country)
  return type(country) == "table" and country.number or country or false
end

local api = {memory = given.memory or {}}
function api.announce(text) deed("announce", as_text(text)) end
function api.telegram(country, text) deed("telegram", number_of(country), as_text(text)) end
function api.pay(country, amount) deed("pay", number_of(country), amount or false) end
function api.set_effect(name, value) deed("set_effect", as_text(name), value or false) end
house = api

function print(...)
  local words = {}
  for index = 1, select("#", ...) do words[index] = tostring((select(index, ...))) end
  if in_hook then ask("log", concat(words, " ")) end
end

script()

if not given.hook then
  for _, name in ipairs(HOOKS) do
    if type(_G[name]) == "function" then
      ask("hook", name)
    elseif _G[name] ~= nil then
      error(name .. " must be a function", 0)
    end
  end
  return
end

in_hook = true
local hook, first, second = _G[given.hook], given.arguments[1], given.arguments[2]
local result = hook and hook(given.game, first and given.game.countries[first], second)
if given.hook == "check_victory" then
  result = number_of(result)
elseif given.hook ~= "on_message" then
  result = nil
end
if api.memory and type(api.memory) ~= "table" then error("house.memory must be a table", 0) end
return {result = result, memory = api.memory or {}}
