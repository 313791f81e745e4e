"""Keeps other sites from acting through a player's browser, and the page from running anything but itself."""

import ipaddress
from urllib.parse import urlsplit

from aiohttp import web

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


def is_address(text: str) -> bool:
    try:
        ipaddress.ip_address(text)
    except ValueError:
        return False
    return True


def is_loopback(host: str) -> bool:
    return ipaddress.ip_address(host).is_loopback if is_address(host) else host == "localhost"


def check_origin(request: web.Request, *, public_site: str, loopback_only: bool) -> None:
    """Refuse a request that a page of another site has made. Programs send no Origin, and need none."""
    host = request.host.lower()
    origin = request.headers.get("Origin", "").lower()
    if public_site and origin in (public_site, "") and (origin or host == urlsplit(public_site).netloc):
        return
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        raise web.HTTPBadRequest(text="The Host header is malformed.\n") from None
    # Any site can point a name of its own at loopback, and would then pass for the same origin.
    is_foreign_name = loopback_only and not is_loopback(name)
    if is_foreign_name or origin not in ("", f"http://{host}", f"https://{host}"):
        raise web.HTTPForbidden(
            text="That site is not this game's. Its host can name one with --web PORT,origin=SITE.\n"
        )


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
