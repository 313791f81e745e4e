-- The robot's industry: where each works stands, which mines feed it, and where its arms go.
local army = require "army"
local land = require "land"
local strength = require "strength"
local upkeep = require "upkeep"

local SAVINGS = 1200
local EARNERS = 0.45 -- the share of the settled land that must be under contract, to pay for the rest
local ENOUGH_TECHNOLOGY = 80 -- much more would bring the plague
local POOREST_MINE, WELL_FED = 25, 120
local CAN_BE_BUILT_ON = {["-"] = true, ["+"] = true, m = true, g = true}

local industry = {}

local function nearest(letter, sector)
  local other = land.best(land.sectors, function(each)
    return each.designation == letter and -land.distance(each, sector)
  end)
  return other and land.distance(other, sector) or 8
end

local function near_home(sector)
  return -15 * land.distance(sector, land.CAPITAL)
end

local function by_the_sea(sector)
  local sea = land.touches(sector, ".")
  return sea > 2 and 10 * sea + 15 * math.min(nearest("h", sector), 10)
end

local function behind_the_front(sector)
  local depth = army.distance_to_front(sector)
  return depth and depth > 0 and -60 * depth + 10 * math.min(nearest("*", sector), 6)
end

-- One is built when the country has `from` sectors with people, and another for `each` so many more.
local WORKS = {
  {letter = "u", from = 1, each = 5, mines = 2, site = function(sector) return 25 * nearest("u", sector) end},
  {letter = "h", from = 14, each = 25, mines = 3, site = by_the_sea},
  {letter = "f", from = 22, mines = 0, site = function(sector)
    return math.abs(sector.row) <= 1 and math.abs(sector.column) <= 1 and near_home(sector)
  end},
  {letter = "i", from = 24, each = 50, mines = 1, site = near_home},
  {letter = "d", from = 28, mines = 1, site = near_home},
  {letter = "*", from = 26, each = 20, mines = 3, site = behind_the_front},
  {letter = "t", from = 36, mines = 4, site = near_home},
}

local function all(letter)
  return land.those(land.sectors, function(sector) return sector.designation == letter end)
end

local function designate(sector, letter)
  empire.command(("designate %s %s"):format(empire.place(sector), letter))
  sector.designation, sector.efficiency, sector.contracted = letter, 0, false
end

local function is_free(sector)
  return sector and CAN_BE_BUILT_ON[sector.designation] and not sector.deliveries.ore
end

local function iron_at(place)
  local sector = land.own(place)
  return is_free(sector) and sector.iron >= POOREST_MINE and sector.iron or nil
end

local function iron_beside(sector)
  local iron = 0
  for _, place in ipairs(land.around(sector)) do iron = iron + (iron_at(place) or 0) end
  return iron
end

local function site_for(works)
  return land.best(land.sectors, function(sector)
    if not is_free(sector) or sector.civilians < 30 then return nil end
    local ore = math.min(iron_beside(sector), 90 * works.mines)
    local merit = ore >= 20 * works.mines and works.site(sector)
    return merit and merit + ore - sector.iron / 2
  end)
end

-- Begin one new works, if any is due.
function industry.build(nation)
  local settled = land.settled()
  local earners = #land.those(land.sectors, function(sector)
    return sector.contracted and sector.civilians >= 30
  end)
  local can_afford = nation.money >= SAVINGS and (earners >= settled * EARNERS or nation.money >= 3 * SAVINGS)
  if not (can_afford and land.can_spend(4)) then return end
  for _, works in ipairs(WORKS) do
    local due = settled < works.from and 0 or 1 + (settled - works.from) // (works.each or settled)
    local needless = works.letter == "t" and nation.technology >= ENOUGH_TECHNOLOGY
    if not needless and #all(works.letter) < math.min(due, strength.works[works.letter] or 0) then
      local site = site_for(works)
      if site then return designate(site, works.letter) end
    end
  end
end

function industry.feed()
  local feeders = {}
  for _, sector in ipairs(land.sectors) do
    local key = sector.designation == "m" and sector.deliveries.ore and land.key(sector.deliveries.ore)
    if key then feeders[key] = (feeders[key] or 0) + 1 end
  end
  for _, works in ipairs(WORKS) do
    for _, factory in ipairs(all(works.letter)) do
      local hungry = (feeders[land.key(factory)] or 0) < works.mines and factory.ore < WELL_FED
      local richest = hungry and land.best(land.around(factory), iron_at)
      if richest and land.can_spend(4) then
        local mine = land.own(richest)
        if mine.designation ~= "m" then designate(mine, "m") end
        upkeep.feed(factory, mine)
      end
    end
  end
end

-- A spare capital costs money, as does a technical center whose work is done. A spent gold mine brings none.
function industry.clear_dead_wood(nation)
  for _, sector in ipairs(land.sectors) do
    local letter = sector.designation
    local dead = letter == "c" and not land.is_capital(sector)
      or letter == "g" and sector.gold < 12
      or letter == "t" and nation.technology >= ENOUGH_TECHNOLOGY
    if dead and land.can_spend(1) then designate(sector, sector.iron >= 15 and "m" or "+") end
  end
end

-- What each plant makes, and the load of it that each kind of sector should have.
local ARMS = {
  {plant = "d", goods = "guns", loads = {f = 7, h = 4}},
  {plant = "i", goods = "shells", loads = {f = 10, h = 40, ["*"] = 15}},
}

local function ship_arms(plant, goods, letter, load)
  local function is_short(sector)
    return sector and sector.designation == letter and sector[goods] <= load // 2
  end
  if plant[goods] < load or not land.any(land.sectors, is_short) then return end
  local goal = land.send(plant, goods, load, function(place)
    return is_short(land.own(place)) and -place.cost
  end)
  if goal and letter == "f" and goods == "guns" and land.can_spend(2) then
    empire.command(("defend %s %s"):format(land.square(goal, 1), empire.place(goal)))
  end
end

function industry.supply()
  for _, arms in ipairs(ARMS) do
    for _, plant in ipairs(all(arms.plant)) do
      for _, letter in ipairs {"f", "*", "h"} do
        if arms.loads[letter] then ship_arms(plant, arms.goods, letter, arms.loads[letter]) end
      end
    end
  end
end

return industry
