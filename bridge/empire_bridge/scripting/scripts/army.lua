-- The robot's war on land: it arms its border, and attacks where the odds are good.
local land = require "land"

local GARRISON = 10 -- stays behind in an attack
local SMALLEST_ARMY = 25
local BTUS_FOR_A_BATTLE = 12
local DEFENDERS_WORTH = {fortress = 4, capital = 2, bank = 2}

local army = {}

local function on_border(place)
  return land.touches(place, "?", true) > 0
end

-- Half of a sector's civilians at most can join up at once.
function army.enlist(sector, wanted)
  local recruits = math.min(wanted - sector.military, sector.civilians // 2, sector.civilians - 32)
  if recruits >= 15 and land.can_spend(2) then
    empire.command(("enlist %s %d"):format(empire.place(sector), recruits))
    sector.civilians, sector.military = sector.civilians - recruits, sector.military + recruits
  end
end

function army.arm_border()
  for _, sector in ipairs(land.fullest_first("civilians")) do
    if on_border(sector) then
      if sector.designation == "+" and land.can_spend(1) then
        empire.command("designate " .. empire.place(sector) .. " f")
      end
      army.enlist(sector, 100)
    end
  end
  for _, sector in ipairs(land.fullest_first("military")) do
    local needed_here = on_border(sector) or land.is_capital(sector) or sector.designation == "h"
    if sector.military >= SMALLEST_ARMY and not needed_here then
      local marching = sector.military - 5
      land.send(sector, "military", marching, function(place)
        local post = land.own(place)
        return post and on_border(post) and post.military + marching <= 127 and -place.cost
      end)
    end
  end
end

local function strength_against(target)
  local soldiers = 0
  for _, side in ipairs(land.around(target, true)) do
    local sector = land.own(side)
    if sector and sector.designation ~= "^" then
      soldiers = soldiers + math.max(0, math.min(sector.military - GARRISON, sector.mobility * 3))
    end
  end
  return soldiers
end

-- The game tells roughly how the sector is held before it asks for soldiers. Sending none raises no alarm.
local function attack(target)
  local soldiers, go = strength_against(target), nil
  empire.command("attack " .. empire.place(target), function(prompt, text)
    if go == nil then
      local kind, defenders = text:match("%d%% (%a+)[^\n%d]*(%d+)")
      go = defenders ~= nil and soldiers > (defenders + 9) * math.sqrt(DEFENDERS_WORTH[kind] or 1) * 1.25
    end
    local present, most = prompt:match("(%d+).-(%d+)%D*$")
    return go and math.max(0, math.min(tonumber(most), present - GARRISON)) or 0
  end)
  if go then
    land.recount {target, table.unpack(land.around(target, true))}
    print((land.own(target) and "Took %s." or "Failed to take %s."):format(empire.place(target)))
  end
end

function army.advance()
  local tried = {}
  while land.can_spend(BTUS_FOR_A_BATTLE) do
    local target = land.best(land.seen, function(place)
      local soldiers = place.letter == "?" and not tried[place] and strength_against(place)
      return soldiers and soldiers >= SMALLEST_ARMY and not land.own(place) and soldiers
    end)
    if not target then return end
    tried[target] = true
    attack(target)
  end
end

return army
