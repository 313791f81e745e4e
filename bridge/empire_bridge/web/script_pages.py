"""Uploading and deleting the scripts that `/run` and `/standing` take, with a browser or with curl."""

from pathlib import PureWindowsPath
from typing import Any

from aiohttp import web

from empire_bridge.scripting import library
from empire_bridge.scripting.sources import decode_script
from empire_bridge.seats.jobs import Owner
from empire_bridge.server.hub import Hub
from empire_bridge.web.forms import read_form
from empire_bridge.web.pages import Declined, Pages, as_declined, is_browser, redirect
from empire_bridge.web.sign_ins import SignIns
from empire_formats.errors import EmpireError
from empire_port.discipline import printable


class ScriptPages:
    def __init__(self, hub: Hub, pages: Pages, sign_ins: SignIns) -> None:
        self._game = hub.game
        self._owner = Owner(hub.game, hub)
        self._pages = pages
        self._sign_ins = sign_ins

    def routes(self) -> list[web.RouteDef]:
        return [
            *(web.get(path, self._overview) for path in ("/scripts", "/delete-script")),
            web.post("/scripts", self._upload),
            web.post("/delete-script", self._delete),
        ]

    async def _overview(self, request: web.Request) -> web.Response:
        country, _ = await self._sign_ins.require(request)
        return self._listing(request, country)

    async def _upload(self, request: web.Request) -> web.Response:
        country, _ = await self._sign_ins.require(request)
        try:
            form = await read_form(request, library.LARGEST_UPLOAD)
            form.check_country(country)
            if not form.file:
                raise Declined(400, "Choose a file.")
            name = printable(form.get("name") or PureWindowsPath(form.file.name).name)
            with self._game.transaction():
                library.save_script(self._owner, country, name, decode_script(name, form.file.data))
        except (Declined, EmpireError) as error:
            return self._listing(request, country, as_declined(error))
        return self._done(request, country)

    async def _delete(self, request: web.Request) -> web.Response:
        country, _ = await self._sign_ins.require(request)
        form = await read_form(request)
        form.check_country(country)
        with self._game.transaction():
            library.delete_script(self._owner, country, printable(form.get("name")))
        return self._done(request, country)

    def _done(self, request: web.Request, country: int) -> web.Response:
        return redirect("scripts") if is_browser(request) else self._listing(request, country)

    def _listing(self, request: web.Request, country: int, refusal: Declined | None = None) -> web.Response:
        scripts = library.list_scripts(self._owner, country)
        text = "".join(f"/run {each['name']}\n" for each in scripts) or "You have no scripts.\n"
        values: dict[str, Any] = {"scripts": scripts, "library": library, "problem": refusal}
        values["is_allowed"] = library.scripts_are_allowed(self._game)
        if refusal:
            return self._pages.answer(request, "Scripts", f"{refusal}\n", "scripts", refusal.status, **values)
        return self._pages.answer(request, "Scripts", text, "scripts", **values)
