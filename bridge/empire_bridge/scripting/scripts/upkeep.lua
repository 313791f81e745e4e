-- Daily upkeep: update, put wilderness to use, bring ore to the factories, sell the rest, thin out crowds.
--   --set reserve=N   leave N BTUs unspent
--   --set sell=no     sign no contracts
local land = require "land"

local FACTORIES = "hdi*tr#"
local USES = {{"iron", "min", 30, "m"}, {"gold", "gold", 50, "g"}, {"iron", "min", 0, "+"}}
local LOWEST_PRICE = 2
local CROWDED, THIN = 96, 64 -- civilians multiply at half the rate above 96

local upkeep = {}

function upkeep.update()
  if land.can_spend(1) then empire.command("update " .. land.box .. " terse") end
  land.survey()
end

-- Wilderness is put to the first of the `uses` that its deposits suit.
function upkeep.designate(uses)
  for _, use in ipairs(uses or USES) do
    local deposit, condition, least, letter = table.unpack(use)
    local suited = {}
    for _, sector in ipairs(land.sectors) do
      if sector.designation == "-" and sector[deposit] >= least then suited[#suited + 1] = sector end
    end
    if #suited > 0 and land.can_spend(1) then
      local rich = least > 0 and ("&%s>%d"):format(condition, least - 1) or ""
      empire.command(("designate %s?des=-%s %s"):format(land.box, rich, letter))
      for _, sector in ipairs(suited) do sector.designation = letter end
    end
  end
end

-- The richest mine beside a place whose ore goes nowhere yet.
function upkeep.free_mine(place)
  local found = land.best(land.around(place), function(next_to)
    local mine = land.own(next_to)
    return mine and mine.designation == "m" and not mine.deliveries.ore and mine.iron
  end)
  return found and land.own(found)
end

function upkeep.feed(factory, mine)
  if mine.contracted then empire.command("contract " .. empire.place(mine), "n") end
  -- Counted from the mine, so that it is a neighbour even across the world's seam.
  local way = land.best(land.around(mine), function(place) return land.own(place) == factory and 1 end)
  empire.command(("deliver o %s %s"):format(empire.place(mine), empire.place(way)))
  mine.deliveries.ore = factory
end

function upkeep.feed_factories()
  local fed = {}
  for _, sector in ipairs(land.sectors) do
    if sector.deliveries.ore then fed[land.key(sector.deliveries.ore)] = true end
  end
  for _, factory in ipairs(land.sectors) do
    local hungry = FACTORIES:find(factory.designation, 1, true) and not fed[land.key(factory)]
    local mine = hungry and upkeep.free_mine(factory)
    if mine and land.can_spend(3) then upkeep.feed(factory, mine) end
  end
end

function upkeep.sell(lowest_price)
  for letter in ("mg"):gmatch(".") do
    local wanted = {}
    for _, sector in ipairs(land.sectors) do
      if sector.designation == letter and not sector.contracted and not sector.deliveries.ore then
        wanted[empire.place(sector)] = true
      end
    end
    if next(wanted) and land.can_spend(2) then
      empire.command(("contract %s?des=%s&con=0"):format(land.box, letter), function(_, text)
        local price, place = text:match("(%d+%.%d%d)[^\n]-(%-?%d+,%-?%d+)")
        return wanted[place] and tonumber(price) >= (lowest_price or LOWEST_PRICE) and "y" or "n"
      end)
    end
  end
end

function upkeep.spread()
  local sorted = land.fullest_first("civilians")
  for _, sector in ipairs(sorted) do
    if not land.best(sorted, function(other) return other.civilians < THIN and 1 end) then return end
    if sector.civilians > CROWDED and not sector.designation:find("[uh]") and not land.is_capital(sector) then
      land.send(sector, "civilians", 40, function(place)
        local other = land.own(place)
        local thin = other and other.civilians < THIN
        return thin and (other.designation == "h" and 10 or 0) - other.civilians / 10 - place.cost
      end)
    end
  end
end

function upkeep.report()
  local nation = empire.nation()
  local line = "%s has %d sectors, $%d and %d BTUs."
  print(line:format(nation.name, nation.sectors, nation.money, nation.btus))
end

if ... then return upkeep end -- to `require`
upkeep.update()
upkeep.designate()
upkeep.feed_factories()
if arg.sell ~= "no" then upkeep.sell() end
upkeep.spread()
upkeep.report()
