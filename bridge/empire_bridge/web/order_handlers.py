"""Uploading orders and reading reports, with a browser or with curl."""

import asyncio
import hmac
import os
import re
import time
from collections.abc import Callable, Mapping
from typing import Any

from aiohttp import BasicAuth, web
from aiohttp.http_exceptions import HttpProcessingError
from aiohttp.typedefs import Handler

from empire_bridge.admin.turn_settings import describe
from empire_bridge.orders import queue, reports, running, submission
from empire_bridge.orders.scrubbing import LARGEST_FILE, decode_orders, hide_secret
from empire_bridge.seats.countries import find_country, find_remote_country
from empire_bridge.seats.jobs import Job, Owner, job_name, run_job
from empire_bridge.server.hub import Hub
from empire_bridge.server.visitors import Origin, TurnedAway
from empire_bridge.store import NotSaved
from empire_bridge.store.plain_text import LONGEST_LINE, plain_line
from empire_bridge.turns.hooks import Date
from empire_bridge.web import pages
from empire_formats.errors import EmpireError
from empire_formats.typed_text import decode_typed
from empire_port.discipline import printable

_COOKIE = "empire-country"
_REPORT = re.compile(r"reports/[A-Za-z0-9%._~-]+/-?[0-9]+/[0-9]+")
_SIGNED_IN_SECONDS = 12 * 3600
_LARGEST_REQUEST = 512 * 1024
_UPLOAD_SECONDS = 60
_PATIENCE_SECONDS = 20  # for orders that run at once


class _Refusal(Exception):
    def __init__(self, status: int, reason: str = "") -> None:
        super().__init__(reason)
        self.status = status


class OrderHandlers:
    """A browser signs in once, and gets a signed cookie. A program sends its password with each request."""

    def __init__(self, hub: Hub, address_of: Callable[[web.Request], str]) -> None:
        self._hub = hub
        self._owner = Owner(hub.game, hub)
        self._address_of = address_of
        self._key = os.urandom(32)

    def add_routes(self, app: web.Application) -> None:
        for path in ("/orders", "/sign-in", "/sign-out", "/withdraw"):
            app.router.add_get(path, self._answer)
            app.router.add_post(path, self._answer)
        app.router.add_get("/reports/{country}/{year:-?[0-9]{1,9}}/{quarter:[0-9]{1,9}}", self._answer)

    async def _answer(self, request: web.Request) -> web.StreamResponse:
        handlers: dict[tuple[str, str], Handler] = {
            ("orders", "POST"): self._upload,
            ("sign-in", "POST"): self._sign_in,
            ("sign-out", "POST"): self._sign_out,
            ("withdraw", "POST"): self._withdraw,
        }
        usual = self._report if request.match_info else self._overview
        try:
            return await handlers.get((request.path[1:], request.method), usual)(request)
        except _Refusal as refusal:
            if refusal.status == 401:
                return _sign_in_page(request, str(refusal))
            return pages.render(request, "Not done", f"{refusal}\n", status=refusal.status)
        except NotSaved:
            return pages.render(request, "Not done", f"{NotSaved.FOR_PLAYERS}\n", status=503)
        except EmpireError as error:
            return pages.render(request, "Not done", f"{error}\n", status=400)

    async def _overview(self, request: web.Request) -> web.StreamResponse:
        country, _ = await self._visitor(request)
        game = self._hub.game
        files = [
            f"{queue.count_orders(queue.contents(game, batch))}, to run {queue.when_it_runs(game, batch)}"
            for batch in queue.waiting(game)
            if batch.country == country and running.is_held(game, batch)
        ]
        dates = reversed(reports.report_dates(game, country))
        links = [(date, f"reports/{country}/{date.year}/{date.quarter}") for date in dates]
        state, title = (
            describe(game),
            f"Orders for {printable(game.engine.records.countries()[country].name)}",
        )
        text = "\n".join([state, *(f"Waiting: {each}" for each in files), *(f"/{to}" for _, to in links), ""])
        return pages.render(request, title, text, "orders", state=state, waiting=files, reports=links)

    async def _upload(self, request: web.Request) -> web.StreamResponse:
        country, password = await self._visitor(request)
        form = await _form(request)
        sent = form.get("file") or form.get("text", "")
        if isinstance(sent, web.FileField):
            with sent.file as file:
                sent = file.read()
        text = decode_orders(sent.encode(errors="replace") if isinstance(sent, str) else bytes(sent))
        receipt = self._call(
            submission.take_file, country=country, text=hide_secret(text, password), remote=True
        )
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not (state := self._call(submission.follow, country=country, batch=receipt["batch"])):
            if time.monotonic() > deadline:
                state = {"held": "in a moment"}
                break
            await asyncio.sleep(0.05)
        return pages.render(
            request, "Report" if "report" in state else "Accepted", submission.tell(receipt, state)
        )

    async def _withdraw(self, request: web.Request) -> web.StreamResponse:
        country, _ = await self._visitor(request)
        count = self._call(submission.withdraw, country=country)
        return pages.render(request, "Withdrawn", f"Files withdrawn: {count}.\n")

    async def _report(self, request: web.Request) -> web.StreamResponse:
        country, _ = await self._visitor(request)
        game, asked = self._hub.game, request.match_info
        if find_country(game, asked["country"]) != country:
            raise _Refusal(403, "A report is for its own country alone.")
        date = Date(int(asked["year"]), int(asked["quarter"]))
        if not (report := reports.read_report(game, country, date)):
            raise _Refusal(404, f"None of your orders ran in {date}.")
        return pages.render(request, f"Report for {date}", report)

    def _call(self, job: Job, **arguments: Any) -> Any:
        return run_job(self._owner, job_name(job), arguments)

    # Who is asking.

    async def _sign_in(self, request: web.Request) -> web.StreamResponse:
        form = await _form(request)
        name, password, then = (str(form.get(field, "")) for field in ("country", "password", "then"))
        country = await self._prove(request, name, password)
        response = _go_on(then)
        response.set_cookie(
            _COOKIE,
            self._token(country, int(time.time()) + _SIGNED_IN_SECONDS),
            httponly=True,
            samesite="Lax",
            secure=request.headers.get("Origin", "").startswith("https:") or None,
        )
        return response

    async def _sign_out(self, request: web.Request) -> web.StreamResponse:
        response = _go_on("")
        response.del_cookie(_COOKIE)
        return response

    async def _visitor(self, request: web.Request) -> tuple[int, str]:
        """The country, and its password if that came with this request."""
        token = request.cookies.get(_COOKIE, "")
        if parts := re.fullmatch(r"([0-9]{1,2})\.([0-9]{1,12})\.[0-9a-f]{64}", token):
            country, expiry = int(parts[1]), int(parts[2])
            is_current = find_remote_country(self._hub.game, parts[1]) == country and time.time() < expiry
            if is_current and hmac.compare_digest(token, self._token(country, expiry)):
                return country, ""
        try:
            given = BasicAuth.decode(request.headers.get("Authorization", ""))
        except ValueError:
            raise _Refusal(401) from None
        name, _, password = decode_typed(f"{given.login}:{given.password}".encode("latin-1")).partition(":")
        return await self._prove(request, name, password), password

    def _token(self, country: int, expiry: int) -> str:
        """It dies with the server, and when the country's password is changed."""
        signed = f"{country}.{expiry}.{self._hub.game.engine.records.countries()[country].password}"
        return f"{country}.{expiry}.{hmac.new(self._key, signed.encode(), 'sha256').hexdigest()}"

    async def _prove(self, request: web.Request, name: str, password: str) -> int:
        number = find_remote_country(self._hub.game, plain_line(name[:LONGEST_LINE]).strip())
        stored = None if number is None else self._hub.game.engine.records.countries()[number].password
        origin = Origin("web", self._address_of(request))
        try:
            is_right = await self._hub.check_password(origin, plain_line(password[:LONGEST_LINE]), stored)
        except TurnedAway as reason:
            raise _Refusal(429, str(reason)) from None
        if number is None or not is_right:
            raise _Refusal(401, "The country or the password is wrong.")
        return number


def _sign_in_page(request: web.Request, problem: str) -> web.Response:
    text = f"{problem or 'Give your country and its password, as in: curl -u COUNTRY'}\n"
    then = request.rel_url.raw_path[1:]
    response = pages.render(request, "Sign in", text, "sign_in", 401, problem=problem, then=then)
    if not pages.is_browser(request):
        response.headers["WWW-Authenticate"] = 'Basic realm="Empire", charset="UTF-8"'
    return response


def _go_on(wanted: str) -> web.Response:
    """Back to the report that was asked for, and never to another site."""
    return web.Response(status=303, headers={"Location": wanted if _REPORT.fullmatch(wanted) else "orders"})


async def _form(request: web.Request) -> Mapping[str, str | bytes | bytearray | web.FileField]:
    too_large = _Refusal(413, f"A file of orders may have at most {LARGEST_FILE // 1024} KB.")
    if (request.content_length or 0) > _LARGEST_REQUEST:
        raise too_large
    try:
        async with asyncio.timeout(_UPLOAD_SECONDS):
            if request.content_type == "text/plain":
                return {"file": await request.read()}
            return await request.post()
    except web.HTTPRequestEntityTooLarge:
        raise too_large from None
    except TimeoutError:
        raise _Refusal(408, "The upload took too long.") from None
    except (ValueError, LookupError, AssertionError, RuntimeError, HttpProcessingError):
        raise _Refusal(400, "The form could not be read.") from None
