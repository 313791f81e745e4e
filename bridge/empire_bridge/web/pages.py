"""Answers a browser with a page from `templates/`, and a program with plain text."""

import jinja2
from aiohttp import web

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__), autoescape=True, undefined=jinja2.StrictUndefined
)


def is_browser(request: web.Request) -> bool:
    return "text/html" in request.headers.get("Accept", "")


def render(
    request: web.Request, title: str, text: str, template: str = "page", status: int = 200, **values: object
) -> web.Response:
    """`text` is all that a program gets. The plainest template shows it too."""
    headers = {"Cache-Control": "no-store"}
    if not is_browser(request):
        return web.Response(status=status, text=text, headers=headers)
    root = "../" * (request.rel_url.raw_path.count("/") - 1) or "./"
    page = _TEMPLATES.get_template(f"{template}.html").render(values, root=root, title=title, text=text)
    return web.Response(status=status, text=page, content_type="text/html", headers=headers)
