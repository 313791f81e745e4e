-- The robot's navy: a harbor, and destroyers that chart the sea and land marines on foreign coasts.
local army = require "army"
local land = require "land"
local upkeep = require "upkeep"

local DESTROYER = {production = 60, crew = 80, step = 11}
local SECTORS_FOR_EACH_SHIP, MOST_SHIPS, SAVINGS = 15, 4, 1500
local SMALLEST_LANDING = 50
local LONGEST_VOYAGE = 60
local VISITS_TO_FORGET = 20

local navy = {}

-- The chart is kept from visit to visit, as a string for each row.
local memory = empire.memory
memory.chart, memory.shunned = memory.chart or {}, memory.shunned or {}
memory.visits = (memory.visits or 0) + 1

local function charted(place)
  local line, at = memory.chart[place.row % land.rows], place.column % land.columns + 1
  return line and line:sub(at, at) or " "
end

-- What draws a ship to each place. It is worked out again only when the chart changes beside it.
local lures = {}
local function reconsider(place)
  for _, next_to in ipairs(land.around(place)) do lures[next_to.key] = nil end
end

local function chart(places)
  for _, place in ipairs(places) do
    local row, at = place.row % land.rows, place.column % land.columns + 1
    local line = memory.chart[row] or (" "):rep(land.columns)
    local letter = place.letter:match("%u") and "." or place.letter -- a ship at sea
    if letter ~= line:sub(at, at) then
      memory.chart[row] = line:sub(1, at - 1) .. letter .. line:sub(at + 1)
      reconsider(place)
    end
  end
end

local function find_harbor()
  return land.best(land.sectors, function(sector) return sector.designation == "h" and sector.production end)
end

local function found_harbor()
  local site = land.best(land.sectors, function(sector)
    local sea, mine = land.touches(sector, "."), upkeep.free_mine(sector)
    local usable = sea > 1 and mine and sector.civilians >= 32 and sector.designation:find("[-+mg]")
    return usable and 20 * math.min(sea, 4) + mine.iron - sector.iron / 2
  end)
  if site and land.can_spend(4) then
    empire.command("designate " .. empire.place(site) .. " h")
    land.recount {site}
  end
end

function navy.build()
  local harbor = find_harbor()
  if not harbor then
    if #land.sectors >= 12 then found_harbor() end
    return
  end
  local wanted = math.min(MOST_SHIPS, 1 + #land.sectors // SECTORS_FOR_EACH_SHIP)
  if harbor.production >= DESTROYER.production and land.can_spend(2) and #empire.ships() < wanted then
    if empire.nation().money >= SAVINGS then
      empire.command("build " .. empire.place(harbor) .. " d")
      print("Built a destroyer.")
    end
  end
end

local function foreign_coast(place)
  return land.best(land.around(place), function(coast)
    local foreign = not land.own(coast) and not charted(coast):find("[ .^s=-]")
    return foreign and (memory.shunned[land.key(coast)] or 0) < memory.visits and -coast.length
  end)
end

local function unknown(place)
  return charted(place) == " " and 1
end

-- Any foreign coast comes before the edge of the chart.
local function worth_a_voyage(place)
  local key = land.key(place)
  if lures[key] == nil then
    local uncharted = land.best(land.around(place), unknown) ~= nil
    lures[key] = foreign_coast(place) and LONGEST_VOYAGE or uncharted and 0
  end
  return lures[key] and lures[key] - place.cost
end

local function refreshed(ship)
  return empire.ships(ship.number)[1]
end

-- Sail for the place that `score` likes best. Returns the ship as it then is, if it has moved.
local function sail(ship, score)
  if ship.mobility < 2 * DESTROYER.step or not land.can_spend(2) then return nil end
  local goal = land.best(land.reach(ship, LONGEST_VOYAGE, function(place)
    return (charted(place) == "." or land.own(place) and land.letter(place) == "h") and 1 or nil
  end), score)
  if not goal or goal.route == "" then return nil end
  empire.command(("navigate %d %se"):format(ship.number, goal.route:sub(1, ship.mobility // DESTROYER.step)))
  local after = refreshed(ship)
  return after and land.key(after) ~= land.key(ship) and after
end

local function take_on_crew(ship)
  local harbor = land.own(ship)
  if not harbor then
    sail(ship, function(place) return land.own(place) and -place.cost end)
    return
  end
  army.enlist(harbor, DESTROYER.crew)
  if harbor.military + ship.crew >= SMALLEST_LANDING and harbor.civilians > 0 and land.can_spend(2) then
    empire.command("load " .. ship.number .. " 100")
    land.recount {harbor}
  end
end

local function raid(ship)
  while ship and land.can_spend(16) do
    chart(empire.radar(ship))
    local coast = foreign_coast(ship)
    if coast then
      empire.command(("assault %s %d %d"):format(empire.place(coast), ship.number, ship.crew))
      land.recount {coast}
      reconsider(coast)
      if land.own(coast) then
        print(("Landed at %s."):format(empire.place(coast)))
      else
        memory.shunned[land.key(coast)] = memory.visits + VISITS_TO_FORGET
      end
      return
    end
    ship = sail(ship, worth_a_voyage)
  end
end

function navy.cruise()
  chart(land.seen)
  for _, ship in ipairs(empire.ships()) do
    if ship.kind == "d" and ship.efficiency >= 60 then
      if ship.crew < SMALLEST_LANDING then
        take_on_crew(ship)
      elseif ship.mobility >= 2 * DESTROYER.step then
        raid(ship)
      end
    end
  end
end

return navy
