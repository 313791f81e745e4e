"""The names of the files in a game folder."""

WORLD = "empire.world"
COUNTRIES = "empire.country"
SECTORS = "empire.sector"
SHIPS = "empire.ship"
FLEETS = "empire.fleet"
LOANS = "empire.loan"
OFFERS = "empire.offer"
POWER = "empire.power"
LOG = "empire.log"
PATHS = "empire.files"

CONNECT_MESSAGE = "empire.conMess"
LOGIN_MESSAGE = "empire.logMess"
LOGOUT_MESSAGE = "empire.hangMess"
BULLETIN = "empire.bulletin"
SCRATCH = "empire.temp"

REQUIRED = (WORLD, COUNTRIES, SECTORS, SHIPS, FLEETS, LOANS, OFFERS)
HOST_TEXTS = (CONNECT_MESSAGE, LOGIN_MESSAGE, LOGOUT_MESSAGE, BULLETIN, SCRATCH)

ETUS_PER_DAY = 48


def telegrams(country: int) -> str:
    return f"telegrams.{country:02}"


def news(day: int) -> str:
    return f"news.{day}"


def propaganda(day: int) -> str:
    return f"prop.{day}"
