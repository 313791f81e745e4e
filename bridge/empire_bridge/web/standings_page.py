"""The final standings, which anybody may see. Until somebody has won, the page gives only the goal."""

from aiohttp import web

from empire_bridge.store import LiveGame
from empire_bridge.turns import victory
from empire_bridge.web.pages import Pages
from empire_port.discipline import printable


async def standings_page(game: LiveGame, pages: Pages, request: web.Request) -> web.Response:
    ranks = [each._replace(name=printable(each.name)) for each in victory.final_standings(game)]
    notice = printable(victory.victory_notice(game)) or f"Nobody has won. {victory.describe_goal(game)}"
    rows = "".join(f"{each.name}: {each.sectors} sectors, ${each.money}\n" for each in ranks)
    title = "Final standings" if ranks else "Standings"
    return pages.answer(request, title, f"{notice}\n{rows}", "standings", notice=notice, ranks=ranks)
