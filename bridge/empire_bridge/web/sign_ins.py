"""Who is asking: a browser by its cookie, and a program by the password that it sends with each request."""

import re
import secrets
import time
from collections.abc import Callable
from typing import NamedTuple

from aiohttp import BasicAuth, web

from empire_bridge.seats.countries import find_remote_country
from empire_bridge.server.hub import Hub
from empire_bridge.server.visitors import Origin, TurnedAway
from empire_bridge.store.plain_text import LONGEST_LINE, plain_line
from empire_bridge.web.forms import read_form
from empire_bridge.web.pages import Declined, redirect
from empire_formats.errors import EmpireError
from empire_formats.typed_text import decode_typed

COOKIE = "empire-country"
_OWN_PAGE = re.compile(r"reports/[A-Za-z0-9%._~-]+/-?[0-9]+/[0-9]+|sent/[0-9a-f]+|waiting|scripts")
_SECONDS = 12 * 3600
_MOST_FOR_A_COUNTRY = 50


class _SignIn(NamedTuple):
    country: int
    password: str  # as stored, so that a change of password ends it
    expiry: float
    ends_with_visit: bool


class SignIns:
    """They are kept in memory alone, and so end with the server."""

    def __init__(self, hub: Hub, address_of: Callable[[web.Request], str]) -> None:
        self._hub = hub
        self._address_of = address_of
        self._by_token: dict[str, _SignIn] = {}

    def begin(self, country: int, *, ends_with_visit: bool = False) -> str:
        """Returns the token for its cookie."""
        own = [token for token, each in self._by_token.items() if each.country == country]
        if len(own) >= _MOST_FOR_A_COUNTRY:
            self.end(own[0])
        token = secrets.token_urlsafe()
        expiry = time.monotonic() + _SECONDS
        self._by_token[token] = _SignIn(country, self._password(country), expiry, ends_with_visit)
        return token

    def end(self, token: str) -> None:
        self._by_token.pop(token, None)

    def end_with_visit(self, token: str) -> None:
        """A login at the terminal signs its browser in, and `bye` signs it out again."""
        if token in self._by_token and self._by_token[token].ends_with_visit:
            self.end(token)

    def country_of(self, token: str) -> int | None:
        found = self._by_token.get(token)
        if found is None or time.monotonic() > found.expiry:
            return None
        may_play = find_remote_country(self._hub.game, str(found.country)) == found.country
        return found.country if may_play and found.password == self._password(found.country) else None

    def signed_in(self, request: web.Request) -> int | None:
        return self.country_of(request.cookies.get(COOKIE, ""))

    async def require(self, request: web.Request) -> tuple[int, str]:
        """The country, and its password if that came with this request."""
        if (country := self.signed_in(request)) is not None:
            return country, ""
        try:
            given = BasicAuth.decode(request.headers.get("Authorization", ""))
            typed = decode_typed(f"{given.login}:{given.password}".encode("latin-1"))
        except (ValueError, EmpireError):
            raise Declined(401) from None
        name, _, password = typed.partition(":")
        return await self.prove(request, name, password), password

    async def prove(self, request: web.Request, name: str, password: str) -> int:
        number = find_remote_country(self._hub.game, plain_line(name[:LONGEST_LINE]).strip())
        stored = None if number is None else self._password(number)
        origin = Origin("web", self._address_of(request))
        try:
            is_right = await self._hub.check_password(origin, plain_line(password[:LONGEST_LINE]), stored)
        except TurnedAway as reason:
            raise Declined(429, str(reason)) from None
        if number is None or not is_right:
            raise Declined(401, "The country or the password is wrong.")
        return number

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/sign-in", self._sign_in), web.post("/sign-out", self._sign_out)]

    async def _sign_in(self, request: web.Request) -> web.Response:
        """A WebSocket can set no cookie, so the page of a player who has logged in brings a ticket."""
        form = await read_form(request)
        if token := form.get("ticket"):
            if self.country_of(token) is None:
                raise Declined(401)
            response = web.Response(status=204)
        else:
            token = self.begin(await self.prove(request, form.get("country"), form.get("password")))
            response = redirect(form.get("then") if _OWN_PAGE.fullmatch(form.get("then")) else "orders")
        self.give_cookie(request, response, token)
        return response

    async def _sign_out(self, request: web.Request) -> web.Response:
        self.end(request.cookies.get(COOKIE, ""))
        response = redirect("orders")
        response.del_cookie(COOKIE)
        return response

    def give_cookie(self, request: web.Request, response: web.StreamResponse, token: str) -> None:
        """It takes the place of the browser's earlier sign-in, which ends."""
        if (earlier := request.cookies.get(COOKIE, "")) != token:
            self.end(earlier)
        is_https = request.headers.get("Origin", "").startswith("https:")
        response.set_cookie(COOKIE, token, httponly=True, samesite="Lax", secure=is_https or None)

    def _password(self, country: int) -> str:
        return self._hub.game.records.countries()[country].password
