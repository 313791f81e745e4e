-- The robot's war on land: it guards its capital, masses on the border, and drives for enemy capitals.
local chart = require "chart"
local land = require "land"
local rivals = require "rivals"
local strength = require "strength"

local FULL = 127
local SMALLEST_ARMY = 25
local USUAL_GUARD = 20 -- to be expected where the soldiers have not been counted
local BTUS_FOR_A_DEATH = 0.15
local FAR = 12 -- an enemy capital that is further off than this draws no army
local LEVY_REACH = 2
local MOST_MARCHES = 3

local army = {}

local function is_near_home(place)
  return land.distance(place, land.CAPITAL) <= 2
end

local function foreign_sides(sector)
  return land.those(land.around(sector, true), function(side) return land.letter(side) == "?" end)
end

-- The country's sectors that touch foreign land, and the foreign places that they touch.
local border, targets
local function find_border()
  border, targets = {}, {}
  for _, sector in ipairs(land.sectors) do
    local sides = foreign_sides(sector)
    if #sides > 0 then border[#border + 1] = sector end
    for _, side in ipairs(sides) do targets[#targets + 1] = side end
  end
end

local function distance_to_nearest(places, from)
  local nearest = land.best(places, function(place) return -land.distance(place, from) end)
  return nearest and land.distance(nearest, from)
end

-- Nil for a country that has no neighbours.
function army.distance_to_front(place)
  if not border then find_border() end
  return distance_to_nearest(border, place)
end

-- An enemy capital comes first, then whatever threatens our own, then the chosen rival.
local function is_worth_taking(place)
  return chart.is_capital(place) or is_near_home(place) or rivals.is_fair_game(place)
end

local function distance_to_a_capital(place)
  return math.min(distance_to_nearest(chart.capitals(), place) or FAR, FAR)
end

local function besieges_a_capital()
  return land.any(chart.capitals(), function(capital)
    return #land.those(land.around(capital, true), land.own) > 1
  end)
end

-- Whether there is fighting that can't wait.
function army.is_pressed()
  find_border()
  return land.any(border, is_near_home) or besieges_a_capital()
end

function army.choose_enemy()
  find_border()
  if #targets > 0 then rivals.choose_prey(targets) end
end

-- The soldiers who stay in a sector, whatever happens.
local function garrison(sector)
  if land.is_capital(sector) then return strength.guard end
  if sector.designation == "f" and is_near_home(sector) then return 60 end
  if sector.designation == "*" then return 30 end
  return sector.civilians == 0 and 1 or 0
end

-- Where soldiers are wanted: each has its `sector`, the `room` there, and its `urgency` in steps of marching.
local function posts_to_fill(harbors)
  local posts = {}
  local function post(sector, wanted, urgency)
    posts[#posts + 1] = {sector = sector, room = wanted - sector.military, urgency = urgency}
  end
  find_border()
  local front = land.those(border, function(sector)
    return land.any(foreign_sides(sector), is_worth_taking)
  end)
  local spearhead = land.best(front, function(sector) return -distance_to_a_capital(sector) end)
  for _, sector in ipairs(front) do
    local distance = distance_to_a_capital(sector)
    local siege = distance < FAR and math.max(0, 12 - 3 * (distance - distance_to_a_capital(spearhead))) or 0
    post(sector, FULL, siege + (is_near_home(sector) and 6 or 0))
  end
  for _, harbor in ipairs(harbors) do post(harbor, FULL, 5) end
  for _, sector in ipairs(land.sectors) do
    if garrison(sector) > sector.military + 15 then
      post(sector, garrison(sector), land.is_capital(sector) and 20 or 4)
    end
  end
  return posts
end

-- Half of a crowded sector's civilians can join up. Those of the capital are needed for BTUs.
local CAN_ENLIST = "?civ>70&mil<80&des#c"
local function recruits_in(sector)
  if not sector or sector.designation == "c" or sector.designation == "u" then return 0 end
  return sector.civilians > 70 and sector.military < 80 and sector.civilians // 2 or 0
end

local function recruits_around(centre)
  local recruits = 0
  for row = centre.row - LEVY_REACH, centre.row + LEVY_REACH do
    for column = centre.column - LEVY_REACH, centre.column + LEVY_REACH do
      recruits = recruits + recruits_in(land.own {row = row, column = column})
    end
  end
  return recruits
end

-- One command enlists in a whole district, so it goes to the post where it does most good.
local function levy(posts)
  local post = land.can_spend(2) and land.best(posts, function(each)
    local recruits = each.room > 30 and recruits_around(each.sector) or 0
    local is_worth_the_btus = recruits >= (land.has_btus_to_spare() and 30 or 120)
    return is_worth_the_btus and math.min(recruits, 500) + 25 * each.urgency
  end)
  if not post then return end
  local district = land.square(post.sector, LEVY_REACH)
  empire.command(("enlist %s%s 9999"):format(district, CAN_ENLIST))
  land.recount_box(district)
end

local function march(posts)
  local post_at, marches = {}, 0
  for _, post in ipairs(posts) do post_at[land.key(post.sector)] = post end
  for _, sector in ipairs(land.fullest_first("military")) do
    local spare = sector.military - garrison(sector)
    if spare >= 35 and marches < MOST_MARCHES and #posts > 0 and not post_at[land.key(sector)] then
      local goal = land.send(sector, "military", spare, function(place)
        local post = post_at[land.key(place)]
        local fits = post and post.room >= (post.urgency > 0 and 16 or spare - 10)
        return fits and post.urgency + post.sector.military / 40 - place.cost / 2
      end)
      if goal then
        local post = post_at[land.key(goal)]
        post.room, marches = post.room - spare, marches + 1
      end
    end
  end
end

-- Enlist, and march soldiers to the capital, the front and the `harbors` whose ships need crews.
function army.muster(harbors)
  levy(posts_to_fill(harbors))
  march(posts_to_fill(harbors))
end

local function free_to_attack(sector)
  if not sector or sector.designation == "^" then return 0 end
  return math.max(0, math.min(sector.military - garrison(sector), sector.mobility * 7 // 2))
end

local function force_against(target)
  local soldiers = 0
  for _, side in ipairs(land.around(target, true)) do soldiers = soldiers + free_to_attack(land.own(side)) end
  return soldiers
end

-- Each side's chance of a kill goes by its numbers, so it is their squares that count.
local function can_beat(soldiers, guard)
  if soldiers < math.max(SMALLEST_ARMY, guard * 1.2) then return false end
  local losses = soldiers - math.sqrt(soldiers ^ 2 - guard ^ 2)
  return land.can_spend(2 + losses * BTUS_FOR_A_DEATH)
end

-- The game tells roughly how the sector is held before it asks for soldiers. Sending none raises no alarm.
local function attack(target)
  local soldiers, go = force_against(target), nil
  empire.command("attack " .. empire.place(target), function(prompt)
    if go == nil then
      chart.refresh(target, 0)
      go = can_beat(soldiers, chart.guard(target) or FULL)
    end
    local row, column, most = prompt:match("(%-?%d+),(%-?%d+)%D*(%d+)%D*$")
    local side = land.own {row = tonumber(row), column = tonumber(column)}
    return go and math.min(tonumber(most), free_to_attack(side)) or 0
  end)
  if not go then return false end
  land.recount_box(land.square(target, 1))
  print((land.own(target) and "Took %s." or "Failed to take %s."):format(empire.place(target)))
  return land.own(target)
end

local function unknown_around(place)
  return #land.those(land.around(place), chart.is_unknown)
end

local function next_target(tried)
  find_border()
  return land.best(targets, function(place)
    if tried[place.key] then return nil end
    local soldiers, guard = force_against(place), chart.guard(place) or USUAL_GUARD
    if not (can_beat(soldiers, guard) and is_worth_taking(place)) then return nil end
    return math.min(soldiers, 150) - guard
      + (chart.is_capital(place) and 300 or 0) - 40 * distance_to_a_capital(place)
      + 15 * unknown_around(place) -- a capital may be wherever no soldier has been
      + (is_near_home(place) and 200 or 0)
  end)
end

local function look_beyond(conquest)
  if unknown_around(conquest) >= 3 and land.can_spend(2) then
    chart.look_out(conquest)
  elseif not land.every(land.around(conquest, true), land.letter) then
    land.look()
  end
end

function army.advance()
  local tried, attacks, musters = {}, 0, 0
  while attacks < strength.attacks and strength.wants_land() and land.can_spend(3) do
    local target = next_target(tried)
    local falls_short = not target or not chart.is_capital(target) and besieges_a_capital()
    if falls_short and attacks > 0 and musters < 2 and land.can_spend(14) then
      army.muster({}) -- the conquered can be enlisted at once
      tried, musters = {}, musters + 1
    elseif target then
      tried[target.key], attacks = true, attacks + 1
      if attack(target) then look_beyond(target) end
    else
      break
    end
  end
end

return army
