-- How hard the robot plays. No strength gets anything that a player doesn't.
local land = require "land"

local ANY = math.huge

-- sectors     it takes no more land once it has so many
-- parties     of settlers that it sends out at one visit
-- scouts      whether lone soldiers run ahead of them, to claim land
-- attacks     on land at one visit
-- offensive   the BTUs that it saves up before it attacks
-- guard       soldiers in the capital
-- ships       the most that it builds
-- squadron    ships that sail and land together
-- works       the most that it builds of each designation
local STRENGTHS = {
  easy = {
    sectors = math.max(12, math.min(land.rows * land.columns // 40, 100)),
    parties = 1, attacks = 1, offensive = 0, guard = 50, ships = 1, squadron = 1,
    works = {h = 1},
  },
  normal = {
    sectors = ANY,
    parties = 3, attacks = 3, offensive = 0, guard = 100, ships = 4, squadron = 2,
    works = {u = 1, h = 1, f = 1, d = 1, i = 1, ["*"] = 1},
  },
  hard = {
    sectors = ANY, scouts = true,
    parties = ANY, attacks = ANY, offensive = 80, guard = 127, ships = 18, squadron = 3,
    works = {u = 3, h = 3, f = 1, d = 1, i = 2, ["*"] = 4, t = 1},
  },
}

local strength = STRENGTHS[arg.strength or "normal"] or error("strength must be easy, normal or hard", 0)
strength.sectors = tonumber(arg.sectors) or strength.sectors

function strength.wants_land()
  return #land.sectors < strength.sectors
end

return strength
