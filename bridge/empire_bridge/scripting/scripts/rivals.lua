-- Whom the robot attacks. Land is won most cheaply from the smallest of its neighbours.
local chart = require "chart"
local land = require "land"

local rivals = {}

-- The sectors of each country, by name, as the power report lists them.
local function sizes()
  local sectors = {}
  for count, name in empire.command("power force").text:gmatch("\n +(%d+) [-%d ]+%d  ([^\n]+)") do
    sectors[name] = tonumber(count)
  end
  return sectors
end

-- Land whose owner has not been seen is taken to belong with the land beside it.
local function holder(place)
  local named = chart.holder(place) and place or land.best(land.around(place), function(next_to)
    return chart.holder(next_to) and -next_to.length
  end)
  return named and chart.holder(named)
end

local prey

-- `targets` are the foreign places on the border.
function rivals.choose_prey(targets)
  local sectors = sizes()
  local smallest = land.best(targets, function(place)
    local size = sectors[holder(place)]
    return size and -size
  end)
  prey = smallest and holder(smallest)
end

function rivals.is_fair_game(place)
  return not prey or (holder(place) or prey) == prey
end

return rivals
