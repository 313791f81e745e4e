-- What the country's atlas says of the land and sea beyond its own.
local land = require "land"

local MARGIN = 16 -- round the country, in which the atlas is read
local ETUS_TO_FORGET = 120 -- how long a count of soldiers is believed
local DEFENDERS_WORTH = {f = 4, c = 2, b = 2}

local chart = {}

local known, capitals -- read when first wanted, since a country at peace has no use for them

local function read(top, bottom, left, right)
  capitals = nil
  local abroad = empire.atlas {top = top, bottom = bottom, left = left, right = right, ours = false}
  for _, place in ipairs(abroad) do known[land.key(place)] = place end
end

local function all()
  if not known then
    known = {}
    local top, bottom, left, right = table.unpack(land.edges)
    read(top - MARGIN, bottom + MARGIN, left - MARGIN, right + MARGIN)
  end
  return known
end

local NOTHING = {}
local function at(place)
  return not land.own(place) and all()[land.key(place)] or NOTHING
end

-- Read the atlas again within `reach` of a place, after a command that has shown something there.
function chart.refresh(place, reach)
  if known then read(place.row - reach, place.row + reach, place.column - reach, place.column + reach) end
end

-- The designation, or ? for foreign land of an unknown kind, or nil for a place that has never been seen.
function chart.letter(place)
  local drawn, seen = land.letter(place), at(place)
  if drawn and drawn ~= "?" then return drawn end
  return seen.designation or seen.foreign and "?" or drawn
end

function chart.is_unknown(place)
  return (chart.letter(place) or "?") == "?"
end

function chart.holder(place)
  return at(place).holder
end

-- A capital that has been bombed flat keeps its letter.
function chart.is_capital(place)
  local seen = at(place)
  return seen.designation == "c" and (seen.efficiency or 100) > 0 and not land.is_vacant(place)
end

function chart.capitals()
  local places = all()
  if not capitals then
    capitals = {}
    for _, place in pairs(places) do
      if place.designation == "c" then capitals[#capitals + 1] = place end
    end
    table.sort(capitals, function(a, b) return land.key(a) < land.key(b) end)
  end
  return land.those(capitals, chart.is_capital)
end

-- The attackers who would just match its defenders, if those were counted lately. Counts are rounded down.
function chart.guard(place)
  local seen = at(place)
  if not seen.military or seen.figures_age > ETUS_TO_FORGET then return nil end
  return (seen.military + 7) * math.sqrt(DEFENDERS_WORTH[seen.designation] or 1)
end

-- For two BTUs, learn the kind and the owner of all the foreign land next to a sector.
function chart.look_out(post)
  empire.command("lookout " .. empire.place(post))
  chart.refresh(post, 1)
  for _, place in ipairs(land.around(post)) do
    if at(place).foreign and at(place).age == 0 then land.letters[place.key] = "?" end
  end
end

return chart
