-- The robot's navy: squadrons that chart the sea, shell a foreign coast and land their marines together.
local chart = require "chart"
local land = require "land"
local rivals = require "rivals"
local strength = require "strength"

-- `step` is the mobility for one sector, with no technology.
local DESTROYER = {letter = "d", name = "destroyer", production = 60, crew = 70, step = 11}
local BATTLESHIP = {letter = "b", name = "battleship", production = 127, crew = 100, step = 15.4}
local WARSHIPS = {d = DESTROYER, b = BATTLESHIP}
local DOLLARS_FOR_PRODUCTION, SAVINGS = 9, 1500
local SMALLEST_LANDING, CAPITAL_GUARD = 50, 180
local SHORTEST_LEG, LONGEST_VOYAGE, RADAR_RANGE = 3, 30, 5
local DIAGONALS = 1.3 -- what an average step costs, since some go corner to corner
local VISITS_TO_FORGET = 10
local NO_BEACH = {["."] = true, ["^"] = true, ["="] = true, s = true}

local navy = {}

local ships = land.those(empire.ships(), function(ship) return WARSHIPS[ship.kind] end)

-- The beaches that threw a landing back, each with the visit at which it may be tried again.
local memory = empire.memory
memory.shunned = memory.shunned or {}

local function is_harbor(sector)
  return sector and sector.designation == "h"
end

-- Only a battleship's guns reach the shore.
local function can_shell(ship)
  return ship.kind == "b" and ship.guns > 1 and ship.shells >= ship.guns
end

local function has_marines(ship)
  return ship.crew >= SMALLEST_LANDING
end

-- Destroyers are the quicker to build and to sail. Battleships follow, in a country that makes guns.
function navy.build(nation)
  local money, count = nation.money, #ships
  for _, harbor in ipairs(land.those(land.sectors, is_harbor)) do
    local kind = count >= strength.squadron and strength.works.d and BATTLESHIP or DESTROYER
    local price = kind.production * DOLLARS_FOR_PRODUCTION
    local is_ready = harbor.production >= kind.production and money >= price + SAVINGS
    if is_ready and count < strength.ships and land.can_spend(2) then
      empire.command(("build %s %s"):format(empire.place(harbor), kind.letter))
      print(("Built a %s."):format(kind.name))
      money, count = money - price, count + 1
    end
  end
end

function navy.harbors_short_of_crews()
  return land.those(land.sectors, function(harbor)
    return is_harbor(harbor) and land.any(ships, function(ship)
      return not has_marines(ship) and land.own(ship) == harbor
    end)
  end)
end

local function is_beach(place)
  local is_shunned = (memory.shunned[land.key(place)] or 0) > memory.visits
  return not (NO_BEACH[chart.letter(place) or "."] or land.own(place) or is_shunned)
end

-- What a landing there is worth, in sectors of sailing. Land beside our own is the army's business.
local function worth_of_beach(place, force)
  if not is_beach(place) then return nil end
  local is_capital = chart.is_capital(place)
  if 1.3 * (chart.guard(place) or is_capital and CAPITAL_GUARD or 0) > force then return nil end
  if is_capital then return 25 end
  if land.any(land.around(place), land.own) then return nil end
  return (chart.letter(place) == "-" or not rivals.is_fair_game(place)) and 4 or 12
end

local function best_beach(anchorage, force)
  return land.best(land.around(anchorage), function(place)
    local worth = worth_of_beach(place, force)
    return worth and worth - place.length / 10
  end)
end

local function is_at_the_edge_of_the_chart(place)
  return not land.every(land.around(place), chart.letter)
end

local function navigable(place)
  return (chart.letter(place) == "." or is_harbor(land.own(place))) and 1 or nil
end

-- Its marines, who count double behind a bombardment.
local function force_of(squadron)
  local marines = 0
  for _, ship in ipairs(squadron) do marines = marines + ship.crew end
  return land.any(squadron, can_shell) and 2 * marines or marines
end

-- Sail for the place that `score` likes best. Returns the squadron as it then is, if it has moved.
local function sail(squadron, shortest_leg, score)
  local function can_sail(ship) return ship.mobility >= shortest_leg * WARSHIPS[ship.kind].step end
  if not (land.every(squadron, can_sail) and land.can_spend(4)) then return nil end
  local goal = land.best(land.reach(squadron[1], LONGEST_VOYAGE, navigable), score)
  if not goal or goal.route == "" then return nil end
  local numbers, steps = {}, #goal.route
  for index, ship in ipairs(squadron) do
    numbers[index] = ship.number
    steps = math.min(steps, math.floor(ship.mobility / WARSHIPS[ship.kind].step / DIAGONALS))
  end
  local list = table.concat(numbers, "/")
  empire.command("fleet r " .. list)
  empire.command(("navigate r %se"):format(goal.route:sub(1, steps)))
  empire.command("fleet * " .. list)
  local after = empire.ships(list)
  return after[1] and land.key(after[1]) ~= land.key(squadron[1]) and after
end

local function bombard(squadron, beach)
  local salvos = chart.is_capital(beach) and 8 or chart.letter(beach) == "-" and 0 or 1
  for _, ship in ipairs(squadron) do
    while salvos > 0 and can_shell(ship) and beach.length == 1 and land.can_spend(6) do
      empire.command(("fire %s %d %d"):format(empire.place(beach), ship.number, ship.guns))
      print(("Shelled %s."):format(empire.place(beach)))
      salvos, ship.shells = salvos - 1, ship.shells - ship.guns
    end
  end
end

-- Wave follows wave until the beach is taken, and the rest widen it.
local function invade(squadron, beach)
  bombard(squadron, beach)
  for _, ship in ipairs(squadron) do
    if land.own(beach) then beach = land.those(land.around(ship), is_beach)[1] end
    if not (beach and land.can_spend(4)) then return end
    empire.command(("assault %s %d %d"):format(empire.place(beach), ship.number, ship.crew))
    land.recount {beach}
    if land.own(beach) then print(("Landed at %s."):format(empire.place(beach))) end
  end
  if not land.own(beach) then memory.shunned[land.key(beach)] = memory.visits + VISITS_TO_FORGET end
end

local function scan(squadron)
  if not land.can_spend(2) then return end
  empire.command("radar " .. squadron[1].number)
  chart.refresh(squadron[1], RADAR_RANGE)
end

local function raid(squadron)
  local force = force_of(squadron)
  local function lure(place)
    local beach = best_beach(place, force)
    local worth = beach and worth_of_beach(beach, force) or is_at_the_edge_of_the_chart(place) and 0
    return worth and worth - place.cost
  end
  if is_at_the_edge_of_the_chart(squadron[1]) then scan(squadron) end
  while not best_beach(squadron[1], force) do
    squadron = sail(squadron, SHORTEST_LEG, lure)
    if not squadron then return end
    scan(squadron)
  end
  if land.can_spend(4 * #squadron + 4) then
    invade(squadron, best_beach(squadron[1], force))
    land.look()
  end
end

local function take_on_crew(ship)
  local harbor = land.own(ship)
  local has_enough = harbor.military + ship.crew >= WARSHIPS[ship.kind].crew
  if has_enough and harbor.civilians > 0 and land.can_spend(2) then
    empire.command(("load %d 100"):format(ship.number))
    land.recount {harbor}
  end
end

-- The ships that are fit to sail, grouped by where they lie and by whether they have marines.
local function squadrons()
  local found, by_place = {}, {}
  for _, ship in ipairs(land.those(ships, function(each) return each.efficiency >= 60 end)) do
    local key = land.key(ship) * 2 + (has_marines(ship) and 1 or 0)
    if not by_place[key] then
      by_place[key] = {}
      found[#found + 1] = by_place[key]
    end
    table.insert(by_place[key], ship)
  end
  return found
end

function navy.cruise()
  for _, squadron in ipairs(squadrons()) do
    local in_harbor = is_harbor(land.own(squadron[1]))
    if has_marines(squadron[1]) then
      -- The first ship goes alone, to chart the sea, and none waits for ever.
      local is_complete = #squadron >= math.min(strength.squadron, #ships) or squadron[1].mobility == 127
      if strength.wants_land() and (is_complete or not in_harbor) then raid(squadron) end
    elseif in_harbor then
      for _, ship in ipairs(squadron) do take_on_crew(ship) end
    else
      sail(squadron, 2 * SHORTEST_LEG, function(place) return is_harbor(land.own(place)) and -place.cost end)
    end
  end
end

return navy
