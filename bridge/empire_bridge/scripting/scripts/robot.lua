-- A robot opponent. Each run is one visit. It knows only what a player would, and pays the same BTUs.
--   --set war=no      only settle and build
--   --set sectors=N   settle as fast as it can up to N sectors, and no further
local army = require "army"
local explore = require "explore"
local land = require "land"
local navy = require "navy"
local upkeep = require "upkeep"

local SAVINGS = 300 -- new land costs money until it pays

local function keep_a_capital()
  local seat = land.own {row = 0, column = 0}
  if seat and seat.designation:find("[cs]") then return end
  local heir = land.best(land.sectors, function(sector)
    return not sector.designation:find("[=^]") and not land.is_capital(sector) and sector.civilians
  end)
  if heir then
    empire.command("designate " .. empire.place(heir) .. " c")
    empire.memory.chart, empire.memory.shunned = {}, {} -- every place is counted from the capital
    land.survey()
  end
end

-- Captured and spare capitals only cost money, and a spent gold mine brings in none.
local function clear_dead_wood()
  for _, sector in ipairs(land.sectors) do
    local spare = sector.designation == "c" and not land.is_capital(sector)
    if (spare or sector.designation == "g" and sector.gold < 5) and land.can_spend(1) then
      empire.command(("designate %s %s"):format(empire.place(sector), sector.iron >= 15 and "m" or "+"))
    end
  end
end

-- It would fill the world long before a person could. Past a fair share, it settles one sector a visit.
local function ambition()
  local share = math.min(land.rows * land.columns // (3 * land.most_countries), 120)
  return tonumber(arg.sectors) or math.max(share, 40, #land.sectors + 1)
end

-- Run `work` with no more than this share of the BTUs in hand.
local function with_share(share, work)
  local reserve = land.reserve
  land.reserve = math.max(reserve, empire.btus * (1 - share))
  work()
  land.reserve = reserve
end

keep_a_capital()
upkeep.update()
land.look()
if arg.war ~= "no" then
  with_share(0.6, army.advance)
  with_share(0.6, navy.cruise)
  with_share(0.4, army.arm_border)
end
navy.build()
upkeep.feed_factories()
if empire.nation().money > SAVINGS then with_share(0.8, function() explore(ambition()) end) end
clear_dead_wood()
upkeep.designate()
upkeep.sell()
with_share(0.7, upkeep.spread)
upkeep.report()
