-- The robot's air force. Scouts look for enemy capitals, and bombers flatten them or soften the front.
local chart = require "chart"
local land = require "land"
local rivals = require "rivals"

local SMALLEST_RAID, FULL_RAID = 4, 8 -- eight planes flatten a sector
local FUEL_FOR_MOBILITY, FULL_TANK = 4, 32
local FUEL_WITH_A_BOMB, FUEL_THERE_AND_BACK = 2.25, 3.5 -- for each sector of the distance
local BOMB, LOOK_DOWN = "0", "5"

local air = {}

local function fuel(airport, planes, technology)
  local tank = math.min(airport.mobility // planes * FUEL_FOR_MOBILITY, FULL_TANK)
  return tank * ((250000 + 6175 * technology) // (10000 + 61 * technology)) / 100
end

local function within(from, distance)
  return land.reach(from, distance, function() return 1 end)
end

local function bombers_at(airport)
  return math.min(airport.planes, airport.shells, airport.military // 2, FULL_RAID)
end

-- Opposite digits of a keypad add up to ten.
local function way_back(route)
  return (route:reverse():gsub("%d", function(digit) return 10 - tonumber(digit) end))
end

-- Planes that have too little fuel to get home come down on the way.
local function bomb(airport, planes, target)
  local homeward = LOOK_DOWN .. way_back(target.route)
  local line = ("fly %s %d 1 %s"):format(empire.place(airport), planes, target.route .. BOMB)
  empire.command(line, function(prompt)
    if prompt:sub(1, 1) ~= "<" then return "n" end -- the harbor itself, not a ship in it
    local route = homeward .. "e"
    homeward = ""
    return route
  end)
  chart.refresh(target, 0)
  print(("Bombed %s."):format(empire.place(target)))
  return true
end

-- A capital is worth the planes, even if they can't return.
local function strike_a_capital(airport, technology)
  local planes = bombers_at(airport)
  if planes < SMALLEST_RAID then return end
  local range = fuel(airport, planes, technology) / FUEL_WITH_A_BOMB
  local capital = land.best(within(airport, range), function(place)
    return chart.is_capital(place) and -place.cost
  end)
  return capital and bomb(airport, planes, capital)
end

local function strike_the_front(airport, technology)
  if bombers_at(airport) < FULL_RAID or airport.mobility < 110 then return end
  local range = fuel(airport, FULL_RAID, technology) / FUEL_THERE_AND_BACK
  local target = land.best(within(airport, range), function(place)
    local is_target = land.letter(place) == "?" and rivals.is_fair_game(place)
    return is_target and (chart.guard(place) or 20) - place.cost
  end)
  return target and bomb(airport, FULL_RAID, target)
end

-- One plane looks down on all that it can of the unknown land in the bombers' range, and does not return.
local function scout(airport, technology)
  if airport.planes < 1 or airport.military < 2 then return end
  local left, unknown = fuel(airport, 1, technology), {}
  local range = left / FUEL_WITH_A_BOMB
  for _, place in ipairs(within(airport, range)) do unknown[land.key(place)] = chart.is_unknown(place) end
  local here, route, looks = airport, "", 0
  while true do
    local nearest = land.best(within(here, math.min(left, here == airport and range or 3)), function(place)
      return unknown[land.key(place)] and -place.cost
    end)
    if not nearest then break end
    unknown[land.key(nearest)] = false
    here, route, looks = nearest, route .. nearest.route .. LOOK_DOWN, looks + 1
    left = left - nearest.cost * 1.07 -- each step is rounded up
  end
  if looks < 4 then return end
  empire.command(("fly %s 1 0 %se"):format(empire.place(airport), route))
  chart.refresh(airport, math.ceil(range))
  return true
end

function air.fly(nation)
  for _, airport in ipairs(land.sectors) do
    if airport.designation == "*" and airport.efficiency >= 60 then
      for _, mission in ipairs {strike_a_capital, scout, strike_the_front} do
        if not land.can_spend(2) or mission(airport, nation.technology) then break end
      end
    end
  end
end

return air
