"""Sending orders, withdrawing them and reading reports, with a browser or with curl."""

import asyncio
import hashlib
import secrets
import time
from typing import Any

from aiohttp import web

from empire_bridge.admin.turn_settings import describe
from empire_bridge.orders import reports, submission
from empire_bridge.orders.scrubbing import decode_orders, hide_secret
from empire_bridge.seats.countries import find_country
from empire_bridge.seats.jobs import Owner
from empire_bridge.server.hub import Hub
from empire_bridge.store import NoteKind
from empire_bridge.turns.hooks import Date
from empire_bridge.turns.schedule import read_schedule
from empire_bridge.web.forms import PostedForm, read_form
from empire_bridge.web.pages import Declined, Pages, as_declined, redirect
from empire_bridge.web.sign_ins import SignIns
from empire_formats.errors import EmpireError

_RECEIPTS = NoteKind("receipts", dict[str, Any])  # of each country, by form and text, so that none runs twice
_PROGRAM_PATIENCE = 20  # seconds, for orders that run at once
_BROWSER_PATIENCE = 2  # after which its page reloads itself
_CHOICES = {"yes": True, "no": False}


class OrderPages:
    def __init__(self, hub: Hub, pages: Pages, sign_ins: SignIns) -> None:
        self._game = hub.game
        self._owner = Owner(hub.game, hub)
        self._pages = pages
        self._sign_ins = sign_ins

    def routes(self) -> list[web.RouteDef]:
        return [
            *(web.get(path, self._overview) for path in ("/orders", "/sign-in", "/sign-out", "/withdraw")),
            web.post("/orders", self._upload),
            web.post("/withdraw", self._withdraw),
            web.get("/waiting", self._waiting),
            web.get("/sent/{key:[0-9a-f]+}", self._sent),
            web.get("/reports/{country}/{year:-?[0-9]{1,9}}/{quarter:[0-9]{1,9}}", self._report),
        ]

    async def _overview(self, request: web.Request) -> web.Response:
        country, _ = await self._sign_ins.require(request)
        state, waiting = describe(self._game), submission.list_waiting(self._owner, country)
        dates = reversed(reports.report_dates(self._game, country))
        links = [(date, f"reports/{country}/{date.year}/{date.quarter}") for date in dates]
        lines = [
            state,
            *(f"Waiting: {each['summary']}" for each in waiting),
            *(f"/{to}" for _, to in links),
            "",
        ]
        values: dict[str, Any] = {"state": state, "waiting": waiting, "reports": links}
        values |= {"token": secrets.token_hex(16), "scheduled": read_schedule(self._game).orders_wait}
        return self._pages.answer(request, "Orders", "\n".join(lines), "orders", **values)

    async def _upload(self, request: web.Request) -> web.Response:
        form = await read_form(request)
        if form.get("token"):
            return await self._take_form(request, form)
        country, password = await self._sign_ins.require(request)
        typed = form.get("text").encode(errors="replace")
        text = decode_orders(form.file.data if form.file else typed)
        with self._game.transaction():
            receipt = self._submit(country, hide_secret(text, password), form)
        state = await self._follow(country, receipt, _PROGRAM_PATIENCE) or {"held": "in a moment"}
        remark = (
            "Only the file was taken, and not the text beside it.\n" if form.file and typed.strip() else ""
        )
        return self._pages.answer(request, _title(state), remark + submission.tell(receipt, state))

    async def _take_form(self, request: web.Request, form: PostedForm) -> web.Response:
        """Whatever goes wrong, the orders come back in a form that can be sent again."""
        text, sign_in = form.get("text"), ""
        try:
            if form.file:
                chosen = decode_orders(form.file.data)
                if text.strip():
                    text += f"\n{chosen}"
                    raise Declined(
                        400, "You typed orders and also chose a file. Here are both, yet to be sent."
                    )
                text = chosen
            if "password" in form.fields:
                country = await self._sign_ins.prove(request, form.get("country"), form.get("password"))
                sign_in = self._sign_ins.begin(country)
            elif (signed_in := self._sign_ins.signed_in(request)) is None:
                raise Declined(
                    401, "Your sign-in has ended. Your orders are kept here, and have not been sent."
                )
            else:
                country = signed_in
            form.check_country(country)
            text = hide_secret(text, form.get("password"))
            response = redirect(f"sent/{self._submit_once(country, text, form)}")
        except (Declined, EmpireError) as error:
            refusal = as_declined(error)
            asks_who = refusal.status in (401, 429)
            values = {"problem": str(refusal), "orders": text, "form": form, "asks_who": asks_who}
            response = self._pages.answer(
                request, "Not sent", f"{refusal}\n", "unsent", refusal.status, **values
            )
        if sign_in:
            self._sign_ins.give_cookie(request, response, sign_in)
        return response

    def _submit_once(self, country: int, text: str, form: PostedForm) -> str:
        """Returns the receipt's key. The same form with other words in it is another file."""
        text = decode_orders(text.encode(errors="replace"))
        key = hashlib.sha256(f"{form.get('token')}\n{text}".encode(errors="replace")).hexdigest()[:32]
        with self._game.transaction():
            if self._game.notes.get(_RECEIPTS.of(country), key) is None:
                self._game.notes.put(_RECEIPTS.of(country), key, self._submit(country, text, form))
        return key

    def _submit(self, country: int, text: str, form: PostedForm) -> dict[str, Any]:
        if (replace := form.get("replace")) and replace not in _CHOICES:
            raise Declined(400, "The field `replace` is yes or no.")
        return submission.take_file(self._owner, country, text, remote=True, replace=_CHOICES.get(replace))

    async def _follow(self, country: int, receipt: dict[str, Any], seconds: float) -> dict[str, Any]:
        deadline = time.monotonic() + seconds
        while not (state := submission.follow(self._owner, country, receipt["batch"])):
            if time.monotonic() > deadline:
                break
            await asyncio.sleep(0.05)
        return state

    async def _sent(self, request: web.Request) -> web.Response:
        country, _ = await self._sign_ins.require(request)
        if (receipt := self._game.notes.get(_RECEIPTS.of(country), request.match_info["key"])) is None:
            raise web.HTTPNotFound
        state = await self._follow(country, receipt, _BROWSER_PATIENCE)
        told = submission.tell(receipt, state or {"held": "in a moment"})
        return self._pages.answer(request, _title(state), told, reloads=not state)

    async def _waiting(self, request: web.Request) -> web.Response:
        country, _ = await self._sign_ins.require(request)
        text = submission.show_waiting(submission.list_waiting(self._owner, country))
        return self._pages.answer(request, "Waiting orders", text)

    async def _withdraw(self, request: web.Request) -> web.Response:
        country, _ = await self._sign_ins.require(request)
        form = await read_form(request)
        form.check_country(country)
        number = form.get("number")
        if number and not (number.isdecimal() and len(number) < 12):
            raise Declined(400, "The field `number` is that of a waiting file.")
        with self._game.transaction():
            count = submission.withdraw(self._owner, country, int(number) if number else None)
        if form.get("as"):
            return redirect("orders")
        return self._pages.answer(request, "Withdrawn", f"Files withdrawn: {count}.\n")

    async def _report(self, request: web.Request) -> web.Response:
        country, _ = await self._sign_ins.require(request)
        asked = request.match_info
        if find_country(self._game, asked["country"]) != country:
            raise Declined(403, "A report is for its own country alone.")
        date = Date(int(asked["year"]), int(asked["quarter"]))
        if not (report := reports.read_report(self._game, country, date)):
            raise Declined(404, f"None of your orders ran in {date}.")
        return self._pages.answer(request, f"Report for {date}", report)


def _title(state: dict[str, Any]) -> str:
    return "Report" if "report" in state else "Accepted"
