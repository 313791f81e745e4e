"""Answers a browser with a page from `templates/`, and a program with plain text."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

import jinja2
from aiohttp import web
from markupsafe import Markup, escape

from empire_bridge.store import LiveGame, NotSaved
from empire_bridge.turns.victory import victory_notice
from empire_formats.clock import from_datetime
from empire_port.discipline import printable

_GAME_TIME = re.compile(r"\b[A-Z][a-z]{2} [A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d \d{4}\b")


class Declined(Exception):
    """A request is not carried out. The reason is for whoever made it."""

    def __init__(self, status: int, reason: str = "") -> None:
        super().__init__(reason)
        self.status = status


def as_declined(error: Exception) -> Declined:
    if isinstance(error, NotSaved):
        return Declined(503, NotSaved.FOR_PLAYERS)
    return error if isinstance(error, Declined) else Declined(400, str(error))


def is_browser(request: web.Request) -> bool:
    return "text/html" in request.headers.get("Accept", "")


def redirect(path: str) -> web.Response:
    return web.Response(status=303, headers={"Location": path})


class Pages:
    def __init__(self, game: LiveGame, signed_in: Callable[[web.Request], int | None]) -> None:
        self._game = game
        self._signed_in = signed_in
        self._templates = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True
        )
        self._templates.filters["with_times"] = self._with_times

    def answer(
        self,
        request: web.Request,
        title: str,
        text: str,
        template: str = "page",
        status: int = 200,
        **values: object,
    ) -> web.Response:
        """`text` is all that a program gets. The plainest template shows it too."""
        if not is_browser(request):
            return web.Response(status=status, text=text, headers={"Cache-Control": "no-store"})
        country = self._signed_in(request)
        name = "" if country is None else printable(self._game.records.countries()[country].name)
        return self.html(
            request, template, status, title=title, text=text, country=country, name=name, **values
        )

    def refuse(self, request: web.Request, refusal: Declined) -> web.Response:
        if refusal.status == 404:
            return self.answer(request, "Not found", f"{refusal}\n", "not_found", 404)
        if refusal.status != 401:
            return self.answer(request, "Not done", f"{refusal}\n", status=refusal.status)
        text = f"{str(refusal) or 'Give your country and its password, as in: curl -u COUNTRY'}\n"
        then = request.rel_url.raw_path[1:]
        response = self.answer(request, "Sign in", text, "sign_in", 401, problem=str(refusal), then=then)
        if not is_browser(request):
            response.headers["WWW-Authenticate"] = 'Basic realm="Empire", charset="UTF-8"'
        return response

    def html(self, request: web.Request, template: str, status: int = 200, **values: object) -> web.Response:
        root = "../" * (request.rel_url.raw_path.count("/") - 1) or "./"
        page = self._templates.get_template(f"{template}.html").render(
            values, root=root, path=request.path[1:], is_won=bool(victory_notice(self._game))
        )
        return web.Response(
            status=status, text=page, content_type="text/html", headers={"Cache-Control": "no-store"}
        )

    def _with_times(self, text: str) -> Markup:
        """Mark each of the game's times with the real moment, for the page to show in its reader's zone."""
        ahead = round((self._game.now() - time.time()) / 60) * 60

        def mark(found: re.Match[str]) -> str:
            with suppress(ValueError, OverflowError, OSError):
                seconds = from_datetime(datetime.strptime(found[0], "%a %b %d %H:%M:%S %Y")) - ahead
                return (
                    f'<time datetime="{datetime.fromtimestamp(seconds, UTC).isoformat()}">{found[0]}</time>'
                )
            return found[0]

        return Markup(_GAME_TIME.sub(mark, escape(text)))
