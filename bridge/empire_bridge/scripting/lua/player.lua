-- The `empire` table of a player's script. `ask` stays here, so the game gets only checked arguments.
local ask, script, given = ...
local type, ipairs, select, error = type, ipairs, select, error
local concat, tointeger, format = table.concat, math.tointeger, string.format

local SECTORS_AT_ONCE = 512 -- of a dump, so that a server is never busy with one line for long

local state = given.figures
local api = {country = given.country, memory = given.memory or {}, btus = state.btus, minutes = state.minutes}
empire, arg = api, given.arguments

local function as_text(value)
  local text = type(value) == "number" and format("%s", tointeger(value) or value) or value
  if type(text) ~= "string" then error("expected text or a number, not " .. type(value), 0) end
  return text
end

local function whole(value, what)
  return type(value) == "number" and tointeger(value) or error(what .. " must be a whole number", 0)
end

function print(...)
  local words = {}
  for index = 1, select("#", ...) do words[index] = as_text(tostring((select(index, ...)))) end
  ask("print", as_text(concat(words, "\t")) .. "\n")
end

local function send(...)
  state = ask(...)
  api.btus, api.minutes = state.btus, state.minutes
end

function api.command(line, ...)
  local answers, used = {...}, 0
  send("command", as_text(line))
  while state.prompt do
    local answer = answers[used + 1]
    if type(answer) == "function" then
      local asked = state
      answer = answer(state.prompt, state.text)
      if state ~= asked then error("a function that answers prompts may not give commands", 0) end
    else
      used = used + 1
    end
    if answer then send("answer", as_text(answer)) else send("give_up") end
  end
  return {text = state.text, unanswered = state.unanswered}
end

local function report(line, reader)
  local text = api.command(line).text
  return ask("read", reader), text
end

local function pair(rows, columns)
  return given.columns_first and columns .. "," .. rows or rows .. "," .. columns
end

function api.place(row, column)
  if type(row) == "table" then row, column = row.row, row.column end
  return pair(whole(row, "a row"), whole(column, "a column"))
end

function api.box(top, bottom, left, right)
  return pair(
    whole(top, "the top") .. ":" .. whole(bottom, "the bottom"),
    whole(left, "the left") .. ":" .. whole(right, "the right"))
end

local height, width = given.rows, given.columns

function api.world() return (report("info", "world")) end

function api.nation()
  local nation, text = report("nation", "nation")
  if not nation then error(text, 0) end
  nation.btus, nation.minutes = api.btus, api.minutes
  return nation
end

function api.countries() return (report("country", "countries")) end
function api.factors(group) return (report("info " .. as_text(group), "factors")) end

function api.ships(which)
  return (report(which and given.ships .. " " .. as_text(which) or given.ships, "ships"))
end

local function sectors_within(reach)
  local top, bottom = math.max(-reach, -(height // 2)), math.min(reach, (height - 1) // 2)
  local left, right = math.max(-reach, -(width // 2)), math.min(reach, (width - 1) // 2)
  local found, step = {}, math.max(1, SECTORS_AT_ONCE // (right - left + 1))
  for row = top, bottom, step do
    for _, sector in ipairs(api.sectors(api.box(row, math.min(row + step - 1, bottom), left, right))) do
      found[#found + 1] = sector
    end
  end
  return found
end

local reach = 16
function api.sectors(which)
  if which then return (report(given.sectors .. " " .. as_text(which), "sectors")) end
  -- Look further out until they are all there.
  local wanted, found = api.nation().sectors or math.huge, sectors_within(reach)
  while #found < wanted and reach * 2 < math.max(height, width) do
    reach = reach * 2
    found = sectors_within(reach)
  end
  return found
end

local function chart(line)
  local seen = {}
  for _, drawn in ipairs((report(line, "chart"))) do
    for across = 1, #drawn.letters do
      local letter = drawn.letters:sub(across, across)
      if letter ~= " " then
        local column = (drawn.column + across - 1 + width // 2) % width - width // 2
        seen[#seen + 1] = {row = drawn.row, column = column, letter = letter}
      end
    end
  end
  return seen
end

function api.map(top, bottom, left, right)
  return chart("map " .. api.box(top, bottom, left, right))
end

function api.radar(source)
  if type(source) ~= "table" then error("radar needs a ship or a sector, as a table", 0) end
  local place = api.place(source)
  return chart("radar " .. (source.number and as_text(source.number) or place))
end

function api.atlas(choice)
  choice = choice or {}
  if type(choice) ~= "table" then error("atlas takes a table, such as {ours = false}", 0) end
  local box, ours = {}, choice.ours
  if choice.top or choice.bottom or choice.left or choice.right then
    for index, edge in ipairs {"top", "bottom", "left", "right"} do
      box[index] = whole(choice[edge], "the " .. edge)
    end
  end
  return ask("atlas", {box = box, ours = ours and true})
end

function api.contacts() return ask("contacts") end

script()
if api.memory and type(api.memory) ~= "table" then error("empire.memory must be a table", 0) end
return api.memory
