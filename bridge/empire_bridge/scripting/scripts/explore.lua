-- Explore and settle: send the people whom the country can spare into the wilderness around it.
--   --set reserve=N   leave N BTUs unspent
--   --set sectors=N   claim no more land once the country has N sectors
local land = require "land"

local PARTY = 32 -- the fewest civilians who multiply at the full rate
local CAPITAL_KEEPS = 64 -- since they make the BTUs; a harbor keeps as many
local SCOUTS, GARRISON = 4, 40

local function spare_civilians(sector)
  local matters = land.is_capital(sector) or sector.designation == "h"
  return sector.civilians - (matters and CAPITAL_KEEPS or PARTY)
end

local ambition -- the most sectors to hold

local function unclaimed(place)
  return #land.sectors < ambition and not land.own(place) and land.letter(place) == "-" and -place.cost
end

-- Land that scouts hold is known for what it is, so the richest of it comes first.
local function worth_settling(place)
  local sector = land.own(place)
  if not sector then return unclaimed(place) end
  return sector.civilians < PARTY // 2 and sector.designation ~= "^" and sector.iron / 10 - 3 - place.cost
end

-- Soldiers claim land and show its deposits. The first to leave a sanctuary make it a working capital.
local function scout()
  for _, sector in ipairs(land.fullest_first("military")) do
    if sector.designation == "s" or sector.designation == "c" then
      while sector.military - SCOUTS >= GARRISON and land.send(sector, "military", SCOUTS, unclaimed) do end
      if sector.designation == "s" and land.is_capital(sector) and land.can_spend(2) then
        empire.command("move m 0,0 1 e") -- out and straight back in
      end
    end
  end
end

local function explore(most_sectors)
  local before = #land.sectors
  ambition = most_sectors
  if #land.seen == 0 then land.look() end
  if before < 8 then scout() end
  for _, sector in ipairs(land.fullest_first("civilians")) do
    if #land.sectors >= ambition then break end
    while spare_civilians(sector) >= PARTY and land.send(sector, "civilians", PARTY, worth_settling) do end
  end
  print(("Claimed %d sectors, which makes %d."):format(#land.sectors - before, #land.sectors))
end

if ... then return explore end -- to `require`
explore(tonumber(arg.sectors) or math.huge)
