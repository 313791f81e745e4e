-- A robot opponent. Each run is one visit. It knows only what a player would, and pays the same BTUs.
--   --set strength=S  easy, normal or hard
--   --set war=no      only settle and build
--   --set sectors=N   take no more land once it has N sectors
local air = require "air"
local army = require "army"
local industry = require "industry"
local land = require "land"
local navy = require "navy"
local settlers = require "settlers"
local strength = require "strength"
local upkeep = require "upkeep"

local SAVINGS = 500 -- new land costs money until it pays
local RICHES = 10000 -- with more, it signs no new contracts
local FAIR_PRICE = 2.75
local USES = {{"gold", "gold", 55, "g"}, {"iron", "min", 12, "m"}, {"iron", "min", 0, "+"}}
local GROWN = 45 -- settled sectors, after which BTUs are scarcer than people
local VISITS_BETWEEN_CHORES = 4

local memory = empire.memory
memory.visits, memory.chart = (memory.visits or 0) + 1, nil -- an earlier release kept a chart of its own

-- Run `work` with no more than this share of the BTUs in hand.
local function with_share(share, work, ...)
  local reserve = land.reserve
  land.reserve = math.max(reserve, empire.btus * (1 - share))
  work(...)
  land.reserve = reserve
end

local function has_a_capital()
  local seat = land.own(land.CAPITAL)
  return seat and (seat.designation == "c" or seat.designation == "s")
end

-- Without one there are no more BTUs. It needs people to build it, far from the enemy.
local function name_a_capital()
  local heir = land.best(land.sectors, function(sector)
    if sector.designation:find("[=^]") or land.is_capital(sector) then return nil end
    local workers = sector.designation == "u" and 0 or sector.civilians + sector.military / 5
    return workers + 15 * math.min(army.distance_to_front(sector) or 0, 5)
  end)
  if not heir then return end
  empire.command("designate " .. empire.place(heir) .. " c")
  memory.shunned = {} -- every place is counted from the capital
  print("Named a new capital.")
end

-- Each of these is one command for many sectors, so a busy country lets the work gather.
local function keep_house(nation)
  upkeep.designate(USES)
  if nation.money < RICHES then upkeep.sell(FAIR_PRICE) end
  industry.supply()
end

local function develop(nation)
  local is_grown, round = land.settled() >= GROWN, memory.visits % VISITS_BETWEEN_CHORES
  settlers.leave_sanctuary()
  if round == 2 or not is_grown then
    with_share(0.3, industry.build, nation)
    with_share(0.3, industry.feed)
  end
  navy.build(nation)
  if round == 0 or land.has_btus_to_spare() and not is_grown then with_share(0.6, keep_house, nation) end
  if nation.money > SAVINGS then with_share(is_grown and 0.12 or 0.4, settlers.send) end
end

-- One great push breaks through a border that several small ones would only dent.
local function saves_for_an_offensive(btus)
  return btus < strength.offensive and army.distance_to_front(land.CAPITAL) and not army.is_pressed()
end

local function play()
  local nation = empire.nation()
  local is_saving = saves_for_an_offensive(nation.btus)
  develop(nation)
  if arg.war ~= "no" then
    army.choose_enemy()
    with_share(0.5, navy.cruise)
    air.fly(nation)
    if is_saving then return end
    with_share(0.3, army.muster, navy.harbors_short_of_crews())
    with_share(0.95, army.advance)
  end
  industry.clear_dead_wood(nation)
  if strength.scouts then
    settlers.scout()
    if nation.money > SAVINGS then settlers.send() end
  end
end

upkeep.update()
land.look()
if has_a_capital() then play() else name_a_capital() end
upkeep.report()
