-- What the shipped scripts know of the country, and how they find their way about it.
local land = {reserve = tonumber(arg.reserve) or 0, CAPITAL = {row = 0, column = 0}}

local world = empire.world()
land.rows, land.columns, land.most_countries = world.rows, world.columns, world.most_countries

-- A route is written in the digits of a keypad.
local STEPS = {
  {-1, 0, "8"}, {0, -1, "4"}, {0, 1, "6"}, {1, 0, "2"},
  {-1, -1, "7"}, {-1, 1, "9"}, {1, -1, "1"}, {1, 1, "3"},
}

function land.key(place)
  return place.key or place.row % land.rows * land.columns + place.column % land.columns
end

-- The eight places around this one, or with `sides_only`, the four.
local neighbours = {}
function land.around(place, sides_only)
  local at = place.row * 4096 + place.column -- not its key: places are counted on across the world's seam
  if not neighbours[at] then
    neighbours[at] = {}
    for index, step in ipairs(STEPS) do
      local next_to = {row = place.row + step[1], column = place.column + step[2], digit = step[3]}
      next_to.key, next_to.length = land.key(next_to), index > 4 and 1.41 or 1
      neighbours[at][index] = next_to
    end
  end
  return sides_only and {table.unpack(neighbours[at], 1, 4)} or neighbours[at]
end

function land.can_spend(btus)
  return empire.btus - btus >= land.reserve
end

function land.has_btus_to_spare()
  return empire.btus > 45
end

-- The box of all places within `reach` of this one, as text for a command.
function land.square(place, reach)
  return empire.box(place.row - reach, place.row + reach, place.column - reach, place.column + reach)
end

local function measure()
  local top, bottom, left, right = 0, 0, 0, 0
  for _, sector in ipairs(land.sectors) do
    top, bottom = math.min(top, sector.row), math.max(bottom, sector.row)
    left, right = math.min(left, sector.column), math.max(right, sector.column)
  end
  land.edges, land.box = {top, bottom, left, right}, empire.box(top, bottom, left, right)
end

-- Read the country's sectors afresh, which costs no BTUs.
function land.survey()
  land.sectors, land.by_key = empire.sectors(), {}
  for _, sector in ipairs(land.sectors) do land.by_key[land.key(sector)] = sector end
  measure()
end

-- The same, for part of the country.
function land.recount_box(box)
  for _, fresh in ipairs(empire.sectors(box)) do
    local old = land.own(fresh)
    if old then
      for name, value in pairs(fresh) do old[name] = value end
    else
      land.sectors[#land.sectors + 1], land.by_key[land.key(fresh)] = fresh, fresh
      measure()
    end
  end
end

function land.recount(places)
  for _, place in ipairs(places) do land.recount_box(empire.place(place)) end
end

function land.own(place)
  return land.by_key[land.key(place)]
end

function land.is_capital(sector)
  return sector.row == 0 and sector.column == 0
end

-- In steps up, down and across, the short way round.
function land.distance(from, to)
  local rows, columns = (from.row - to.row) % land.rows, (from.column - to.column) % land.columns
  return math.min(rows, land.rows - rows) + math.min(columns, land.columns - columns)
end

-- Draw a map, for one BTU. `land.letter` then knows what borders on the country.
land.seen, land.letters = {}, {}
function land.look()
  if not land.can_spend(1) then return end
  local top, bottom, left, right = table.unpack(land.edges)
  land.seen = empire.map(top - 1, bottom + 1, left - 1, right + 1)
  for _, place in ipairs(land.seen) do land.letters[land.key(place)] = place.letter end
end

function land.letter(place)
  local sector = land.own(place)
  return sector and sector.designation or land.letters[land.key(place)]
end

function land.touches(place, letter, sides_only)
  local count = 0
  for _, next_to in ipairs(land.around(place, sides_only)) do
    if land.letter(next_to) == letter then count = count + 1 end
  end
  return count
end

-- The member of `list` with the highest score. One whose score is false or nil is passed over.
function land.best(list, score)
  local chosen, highest
  for _, member in ipairs(list) do
    local value = score(member)
    if value and (not highest or value > highest) then chosen, highest = member, value end
  end
  return chosen
end

function land.those(list, test)
  local chosen = {}
  for _, member in ipairs(list) do
    if test(member) then chosen[#chosen + 1] = member end
  end
  return chosen
end

function land.any(list, test)
  for _, member in ipairs(list) do
    if test(member) then return true end
  end
  return false
end

function land.every(list, test)
  return not land.any(list, function(member) return not test(member) end)
end

-- How many sectors have enough people to do some work.
function land.settled()
  return #land.those(land.sectors, function(sector) return sector.civilians >= 30 end)
end

-- Every place within `most` of `start`, each with its `cost` and `route`. `toll` gives nil for no way.
function land.reach(start, most, toll)
  local first = {row = start.row, column = start.column, cost = 0, route = ""}
  local known, tolls, queue, places = {[land.key(start)] = first}, {}, {first}, {first}
  for _, here in ipairs(queue) do
    for _, next_to in ipairs(land.around(here)) do
      local key = next_to.key
      tolls[key] = tolls[key] or toll(next_to) or math.huge
      local place, cost = known[key], here.cost + tolls[key] * next_to.length
      if cost <= most and (not place or cost < place.cost - 0.5) then -- a small saving is not worth a search
        if not place then
          place = {row = next_to.row, column = next_to.column, key = key}
          known[key], places[#places + 1] = place, place
        end
        place.cost, place.route, queue[#queue + 1] = cost, here.route .. next_to.digit, place
      end
    end
  end
  return places
end

local NOT_TO_BE_SETTLED = {["."] = true, ["^"] = true, ["?"] = true, ["="] = true, s = true}

-- Wilderness, or land that has lost its people.
function land.is_vacant(place)
  local letter = land.letters[land.key(place)]
  return letter and not NOT_TO_BE_SETTLED[letter] and not land.own(place)
end

local function overland(place)
  local sector, letter = land.own(place), land.letter(place)
  if letter == "-" then return 2 end
  if not sector then return land.is_vacant(place) and 1 or nil end
  if letter == "^" then return nil end
  return letter == "+" and 1.05 - sector.efficiency / 100 or 1
end

-- The mobility that a load takes for one step. A city's people travel in tens.
local function weight(from, goods, count)
  if goods == "guns" then return 2 * count end
  if goods == "civilians" and from.designation == "u" then count = count // 10 end
  return (count + 4) // 5 * (goods == "shells" and 2 or 1)
end

local LONGEST_MARCH = 24

-- Send `count` of `goods` ("civilians", "guns"...) to the place in reach that `score` likes best.
function land.send(from, goods, count, score)
  if not land.can_spend(2) then return nil end
  local most = math.min((from.mobility - 1) / weight(from, goods, count), LONGEST_MARCH)
  local goal = land.best(land.reach(from, most, overland), function(place)
    return place.route ~= "" and score(place)
  end)
  if not goal then return nil end
  empire.command(("move %s %s %d %se"):format(goods:sub(1, 1), empire.place(from), count, goal.route))
  land.recount {from, goal} -- a storm may have stopped them short
  return goal
end

-- The country's sectors, with the most of `people` first.
function land.fullest_first(people)
  local sorted = table.move(land.sectors, 1, #land.sectors, 1, {})
  table.sort(sorted, function(a, b)
    if a[people] ~= b[people] then return a[people] > b[people] end
    return land.key(a) < land.key(b)
  end)
  return sorted
end

land.survey()
return land
