"""What a newcomer is told while the world has no country in it yet."""

from empire_bridge.seats.jobs import Owner, job
from empire_bridge.store.settings import ROBOTS

# Those of the answer files that came with the original.
USUAL_CREATION_PASSWORD = "creationpassword"
USUAL_DEITY_PASSWORD = "godpassword"

HOW_TO_FOUND = f"""\
Nobody has founded a country in this world yet. To found yours:
  1. Type a name for it, then y.
  2. Type the creation password: {USUAL_CREATION_PASSWORD}, unless you chose another.
  3. Choose your own password, and type it twice. Passwords do not show.
The deity, who can see and change everything, is god. Its password is
{USUAL_DEITY_PASSWORD}, unless you chose another.
"""

FIRST_STEPS = """
You begin with two sanctuaries, at row,column 0,0 and 0,1. Try these:
  map -3:3,-3:4     the land around you: - is wilderness, . sea, ^ mountain
  census #          what your sectors hold
  move c 0,0 20     send out 20 civilians: steer with u d l r, and end with e
  designate 1,0 m   make a sector that you have settled a mine
  help              all the commands
  bye               leave; the game is saved after every line
The prompt shows your BTUs, which commands use up, and your minutes left today.
"""

_FIRST_STEPS_BY_X_AND_Y = """
You begin with two sanctuaries, at x,y 0,0 and 1,0. Try these:
  map -3:4,-3:3     the land around you: - is wilderness, . sea, ^ mountain
  census #          what your sectors hold
  move c 0,0 20     send out 20 civilians: steer with u d l r, and end with e
  designate 0,1 m   make a sector that you have settled a mine
  info overview     the manual
  bye               leave; the game is saved after every line
The prompt shows the minutes that you have used today, and then your BTUs.
"""


@job
def first_steps(owner: Owner) -> str:
    return _FIRST_STEPS_BY_X_AND_Y if owner.game.engine.rules.columns_first else FIRST_STEPS


@job
def is_unsettled(owner: Owner) -> bool:
    """Robots do not count."""
    robots = owner.game.settings.extras.get(ROBOTS, {}).get("countries", ())
    return owner.game.world().country_count <= 1 + len(robots)
