"""Keeps other sites from acting through a player's browser, and the page from running anything but itself."""

import ipaddress
import re
from typing import NamedTuple
from urllib.parse import urlsplit

from aiohttp import web

from empire_bridge.transports.settings import LineSettings

# xterm.js writes style elements of its own, hence the one inline allowance.
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_USUAL_PORTS = {"http": 80, "https": 443}


class _Site(NamedTuple):
    scheme: str
    name: str
    port: int


def is_address(text: str) -> bool:
    try:
        ipaddress.ip_address(text)
    except ValueError:
        return False
    return True


def is_loopback(host: str) -> bool:
    return ipaddress.ip_address(host).is_loopback if is_address(host) else host == "localhost"


def check_origin(request: web.Request, settings: LineSettings, *, loopback_only: bool) -> None:
    """Refuse a request that a page of another site has made. Programs send no Origin, and need none."""
    origin, public = request.headers.get("Origin", ""), _site(settings.origin)
    port = request.headers.get("X-Forwarded-Port", "") if settings.proxy else ""
    host = f"{request.host}:{port}" if port and not re.search(r":\d+$", request.host) else request.host
    if (own := _site(f"http://{host}")) is None:
        raise web.HTTPBadRequest(text="The Host header is malformed.\n")
    if public and (_site(origin) == public if origin else own.name == public.name):
        return
    # Any site can point a name of its own at loopback, and would then pass for the same origin.
    is_foreign_name = loopback_only and not is_loopback(own.name)
    if is_foreign_name or (origin and _site(origin) not in (own, _site(f"https://{host}"))):
        raise web.HTTPForbidden(
            text="That site is not this game's. Its host can name one with --web PORT,origin=SITE.\n"
        )


def _site(url: str) -> _Site | None:
    """The same, whether or not the default port is spelt out."""
    try:
        parts = urlsplit(url)
        return _Site(parts.scheme, parts.hostname or "", parts.port or _USUAL_PORTS[parts.scheme])
    except (ValueError, KeyError):
        return None


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
