"""A WebSocket as a terminal's link, and what the page is told beside the terminal's bytes.

Binary frames carry the terminal's bytes, in UTF-8, both ways. Text frames from the server are JSON objects.

A client that names no subprotocol is a bare terminal. It may type in text frames too, and is told only
`{"version": 1, "columnFirst": bool}` and, when the prompt changes kind, `{"hidden": bool}`.

The page names `empire.2`, and beside it `seat.TOKEN` to have its seat back or `signed-in` to log in by its
cookie. It is told what `page.js` reads in `takeNews`, and its own text frames are `{"advice": bool}`.
"""

import asyncio
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from aiohttp import WSMsgType, web

from empire_bridge.scripting.guide import Advice, advise
from empire_bridge.seats.attended import AttendedSeat
from empire_bridge.server.hub import Hub
from empire_bridge.server.limits import Limits
from empire_bridge.server.visitors import Display, Keyboard, Origin
from empire_bridge.transports.links import Call
from empire_bridge.web.country_news import CountryNews, News, describe_edition
from empire_bridge.web.sign_ins import COOKIE, SignIns
from empire_formats.errors import EmpireError
from empire_port.discipline import printable
from empire_port.events import Pause, Prompt
from empire_port.sightings import OwnFigures

PAGE_PROTOCOL = "empire.2"
_NEWS_SECONDS = 2  # between looks for what other countries' moves have changed
_ALL_READ = OwnFigures(unread=False)


class BrowserLink:
    """A bare terminal. It is the link of one `Call`, and also its gate, so as to see the replies pass."""

    largest_write = 64 * 1024
    columns = rows = 0  # a browser scrolls back, and needs no pager

    def __init__(self, socket: web.WebSocketResponse, hub: Hub) -> None:
        self._socket = socket
        self._hub = hub
        self._prompt: Prompt | None = None
        self._told: News = {}
        self._sending = asyncio.Lock()

    async def read(self) -> bytes:
        message = await self._socket.receive()
        if message.type is WSMsgType.BINARY:
            return bytes(message.data)
        if message.type is WSMsgType.TEXT:
            return await self._take_text(message.data)
        raise ConnectionResetError

    async def write(self, data: bytes) -> None:
        await self._send_news()
        await self._socket.send_bytes(data)

    async def carry(self, call: Call) -> None:
        """Until the visit ends or the line drops."""
        await call.run()

    async def finish(self) -> None:
        await self._socket.close()

    @property
    def limits(self) -> Limits:
        return self._hub.limits

    def open(self, display: Display, origin: Origin) -> Keyboard:
        self._display = display
        return self._open(origin)

    def show(self, output: Sequence[str | Pause], prompt: Prompt | None, refused: bool = False) -> None:
        self._prompt = prompt
        self._display.show(output, prompt, refused)

    def notice(self, text: str) -> None:
        self._display.notice(text)

    def _open(self, origin: Origin) -> Keyboard:
        return self._hub.open(self, origin)

    async def _take_text(self, text: str) -> bytes:
        return text.encode(errors="replace")

    async def _send_news(self) -> None:
        """News is gathered only when it can be sent, so none piles up for a client that does not read."""
        async with self._sending:
            for news in self._news():
                await self._socket.send_str(json.dumps(news, separators=(",", ":")))
                await asyncio.sleep(0)

    def _news(self) -> Iterator[News]:
        if not self._told:
            self._told = {"hidden": False}
            yield {"version": 1, "columnFirst": self._hub.game.edition.columns_first}
        if self._prompt and self._prompt.hidden != self._told["hidden"]:
            self._told = {"hidden": self._prompt.hidden}
            yield self._told


class PageLink(BrowserLink):
    """Our own page, which is also given its country's atlas and figures, and can come back to its seat."""

    def __init__(
        self, socket: web.WebSocketResponse, hub: Hub, request: web.Request, sign_ins: SignIns
    ) -> None:
        super().__init__(socket, hub)
        self._offers = [each.strip() for each in request.headers.get("Sec-WebSocket-Protocol", "").split(",")]
        self._sign_ins = sign_ins
        self._sign_in = request.cookies.get(COOKIE, "")
        self._country_news: CountryNews | None = None
        self._wants_advice = self._is_advice_stale = False
        self._is_prompt_new = False
        self._last_notice = ""
        self._farewell: str | None = None  # once the visit has ended
        self._is_turned_away = True

    async def carry(self, call: Call) -> None:
        watching = asyncio.create_task(self._watch())
        try:
            await call.run()
        finally:
            watching.cancel()

    async def finish(self) -> None:
        if self._farewell is not None or self._is_turned_away:
            with suppress(ConnectionError):
                await self._socket.send_json({"ended": True, "farewell": self._farewell})
        await super().finish()

    def show(self, output: Sequence[str | Pause], prompt: Prompt | None, refused: bool = False) -> None:
        if prompt is None:
            self._farewell = self._last_notice + "".join(part for part in output if isinstance(part, str))
            if self._country_news and not self._visit.taken_over:
                self._sign_ins.end_with_visit(self._sign_in)
        elif self._country_news and (prompt.at_command or _ALL_READ in self._visit.sightings):
            self._country_news.settle_mail()
        self._is_advice_stale = prompt is not None and prompt.at_command
        self._is_prompt_new, self._last_notice = True, ""
        super().show(output, prompt, refused)

    def notice(self, text: str) -> None:
        self._last_notice = f"{text}\n"  # it may be the reason for the end
        super().notice(text)

    def _open(self, origin: Origin) -> Keyboard:
        token = next((each.removeprefix("seat.") for each in self._offers if each.startswith("seat.")), "")
        country = self._sign_ins.country_of(self._sign_in) if "signed-in" in self._offers else None
        self._visit = self._hub.open(self, origin, country=country, resume=token)
        self._is_turned_away = False
        return self._visit

    async def _take_text(self, text: str) -> bytes:
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            self._wants_advice = bool(json.loads(text)["advice"])
        await self._send_news()
        return b""

    async def _watch(self) -> None:
        with suppress(ConnectionError):
            while True:
                await asyncio.sleep(_NEWS_SECONDS)
                await self._send_news()

    def _news(self) -> Iterator[News]:
        if not (prompt := self._prompt):
            return
        if not self._told:
            yield {"legend": describe_edition(self._hub.game)}
        country = self._visit.country
        if self._told.get("country", -1) != country:
            self._told = {"country": country}
            self._country_news = None if country is None else CountryNews(self._hub.game, country)
            yield self._seating(country)
        last: News = {}
        if self._is_prompt_new and not prompt.busy:
            self._is_prompt_new = False
            last["prompt"] = {
                "atCommand": prompt.at_command,
                "secret": prompt.secret,
                "hidden": prompt.hidden,
            }
        if self._country_news:
            yield from self._country_news.take(() if prompt.at_command else self._visit.sightings)
        if self._wants_advice and self._is_advice_stale and self._visit.seat:
            self._is_advice_stale = False
            last["advice"] = _advice(self._visit.seat)
        if last:
            yield last

    def _seating(self, country: int | None) -> dict[str, Any]:
        signed_in = self._sign_ins.country_of(self._sign_in)
        countries = self._hub.game.records.countries()
        if country is None:
            return {
                "seat": None,
                "signedIn": None if signed_in is None else printable(countries[signed_in].name),
            }
        seat: News = {"token": self._visit.token, "country": country}
        if signed_in != country and not countries[country].local_only:
            self._sign_in = seat["ticket"] = self._sign_ins.begin(country, ends_with_visit=True)
        return {"seat": seat}


def _advice(seat: AttendedSeat) -> News:
    try:
        return advise(seat).as_data()
    except EmpireError as error:
        return Advice("No advice", "", str(error)).as_data()
