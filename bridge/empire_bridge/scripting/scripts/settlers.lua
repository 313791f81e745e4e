-- The robot's people: cities breed them, parties settle the land, and scouts claim it ahead of them.
local land = require "land"
local strength = require "strength"

local FULL = 127
local FERTILE = 34 -- fewer civilians than this have no children between two visits
local FULL_GROWN_CITY = 900 -- a city grows by a share of its size, so a smaller one keeps its people
local CITY_PARTY = 100
local HOME_GUARD = 40
local COUNTRYSIDE = {["-"] = true, ["+"] = true, m = true, g = true}

local settlers = {}

-- A city grows twice as fast as the countryside, for as long as it has ore.
local function found_first_city()
  local second = land.own {row = 0, column = 1}
  local is_untouched = second and second.designation == "s" and land.own(land.CAPITAL).designation == "s"
  if not (is_untouched and land.can_spend(5)) then return end
  empire.command("move o 0,0 64 re")
  if strength.scouts then empire.command("move c 0,0 26 re") end
  empire.command("designate 0,1 u")
  land.survey()
end

function settlers.leave_sanctuary()
  if strength.works.u then found_first_city() end
  for _, sector in ipairs(land.sectors) do
    if sector.designation == "s" and sector.military > 0 and land.can_spend(2) then
      empire.command(("move m %s 1 e"):format(empire.place(sector))) -- out and straight back in
      sector.designation = "c"
    end
  end
end

local function party_from(sector)
  if sector.designation == "u" then
    local keeps = land.settled() < 4 and FULL_GROWN_CITY // 2 or FULL_GROWN_CITY
    return sector.civilians >= keeps + CITY_PARTY and CITY_PARTY
  end
  local young = #land.sectors < 6 and not strength.works.u
  if not (young or COUNTRYSIDE[sector.designation] and not sector.deliveries.ore) then return nil end
  local party = math.min(sector.civilians - FERTILE, 60) // 5 * 5
  return party >= ((young or land.has_btus_to_spare()) and 30 or 55) and party
end

-- How much a place needs a party of settlers, in steps that are worth walking.
local function need_of(place, party)
  local sector = land.own(place)
  if not sector then return land.is_vacant(place) and strength.wants_land() and 3 end
  local room = FULL - sector.civilians
  if sector.designation == "u" then return party == CITY_PARTY and sector.civilians < 300 and 8 end
  if land.is_capital(sector) then return land.settled() >= 4 and room > 20 and 20 end
  if sector.deliveries.ore or not COUNTRYSIDE[sector.designation] then return room > 70 and 9 end
  local deposit = sector.designation == "g" and 2 * sector.gold or sector.iron
  return sector.civilians < FERTILE - 4 and deposit / 20
end

function settlers.send()
  local parties = 0
  for _, sector in ipairs(land.fullest_first("civilians")) do
    while parties < strength.parties do
      local party = party_from(sector)
      local goal = party and land.send(sector, "civilians", party, function(place)
        local need = need_of(place, party)
        return need and need - place.cost
      end)
      if not goal then break end
      parties = parties + 1
    end
  end
end

local function nearest_vacant(place)
  return land.is_vacant(place) and -place.cost
end

function settlers.scout()
  local most = math.min(strength.sectors, 40 + 3 * land.settled()) -- empty land is not held for long
  for _, sector in ipairs(land.fullest_first("military")) do
    local keeps = land.is_capital(sector) and HOME_GUARD or 5
    local needs_its_mobility = sector.designation == "u" and sector.civilians > FULL_GROWN_CITY // 2
    while sector.military > keeps and not needs_its_mobility do
      if #land.sectors >= most or not land.any(land.seen, land.is_vacant) then return end
      if not land.send(sector, "military", 1, nearest_vacant) then break end
    end
  end
end

return settlers
