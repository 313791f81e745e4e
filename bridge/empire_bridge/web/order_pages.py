"""The pages for orders and reports. They need no script, and a program is given plain text."""

import re
from collections.abc import Sequence
from html import escape

from aiohttp import web

from empire_bridge.turns.hooks import Date
from empire_port.discipline import printable

_REPORT = re.compile(r"reports/[A-Za-z0-9%._~-]+/-?[0-9]+/[0-9]+")
_EXAMPLE = "census #  // what I have\nmove c 0,0 20\n  rr\n  e\nend"

# Links are relative, since a proxy may serve the site under a path of its own.
_FRAME = """\
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="color-scheme" content="dark">
  <title>{title} - Empire</title>
  <link rel="icon" href="{root}static/icon.svg">
  <link rel="stylesheet" href="{root}static/page.css">
  <link rel="stylesheet" href="{root}static/orders.css">
</head>
<body>
  <header>
    <img src="{root}static/icon.svg" alt="" width="22" height="22">
    <h1>Empire</h1>
    <nav><a href="{root}">Terminal</a> <a href="{root}orders">Orders</a></nav>
  </header>
  <main><article>
    <h2>{title}</h2>
{content}
  </article></main>
</body>
</html>
"""


def sign_in(request: web.Request, problem: str) -> web.Response:
    alert = f'<p role="alert">{escape(problem)}</p>' if problem else ""
    content = f"""{alert}
    <form method="post" action="{_root(request)}sign-in">
      <input type="hidden" name="then" value="{escape(request.rel_url.raw_path[1:])}">
      <label>Country <input name="country" autocomplete="username" autocapitalize="none" required></label>
      <label>Password <input name="password" type="password" autocomplete="current-password"></label>
      <button class="main">Sign in</button>
    </form>
    <p>To found a country, use the terminal.</p>"""
    plain = f"{problem or 'Give your country and its password, as in: curl -u COUNTRY'}\n"
    response = _page(request, "Sign in for orders and reports", content, plain, 401)
    if not _is_browser(request):
        response.headers["WWW-Authenticate"] = 'Basic realm="Empire", charset="UTF-8"'
    return response


def go_on(wanted: str) -> web.Response:
    """Back to the report that was asked for, and never to another site."""
    return web.Response(status=303, headers={"Location": wanted if _REPORT.fullmatch(wanted) else "orders"})


def overview(
    request: web.Request, country: int, name: str, state: str, waiting: Sequence[str], dates: Sequence[Date]
) -> web.Response:
    paths = {date: f"reports/{country}/{date.year}/{date.quarter}" for date in reversed(dates)}
    links = "".join(f'<li><a href="{path}">{str(date).capitalize()}</a></li>' for date, path in paths.items())
    files = "".join(f"<li>{escape(file)}</li>" for file in waiting)
    withdraw = '<form method="post" action="withdraw"><button>Withdraw</button></form>'
    content = f"""
    <p id="state">{escape(state)}</p>
    <form method="post" action="orders" enctype="multipart/form-data">
      <label>A file of orders <input type="file" name="file" accept=".txt,text/plain"></label>
      <label>Or type them
        <textarea name="text" rows="7" spellcheck="false" autocapitalize="none"
                  placeholder="{_EXAMPLE}"></textarea>
      </label>
      <button class="main">Send orders</button>
    </form>
    {f"<h3>Waiting</h3><ul>{files}</ul>{withdraw}" if files else ""}
    <h3>Reports</h3>
    {f"<ul>{links}</ul>" if links else "<p>None yet.</p>"}
    <form method="post" action="sign-out"><button>Sign out</button></form>"""
    plain = [state, *(f"Waiting: {file}" for file in waiting), *(f"/{path}" for path in paths.values()), ""]
    return _page(request, f"Orders for {printable(name)}", content, "\n".join(plain))


def notice(request: web.Request, title: str, text: str, status: int = 200) -> web.Response:
    return _page(request, title, f"<pre>{escape(text)}</pre>", text, status)


def _page(request: web.Request, title: str, content: str, plain: str, status: int = 200) -> web.Response:
    if not _is_browser(request):
        return web.Response(status=status, text=plain, headers={"Cache-Control": "no-store"})
    page = _FRAME.format(root=_root(request), title=escape(title), content=content)
    return web.Response(
        status=status, text=page, content_type="text/html", headers={"Cache-Control": "no-store"}
    )


def _is_browser(request: web.Request) -> bool:
    return "text/html" in request.headers.get("Accept", "")


def _root(request: web.Request) -> str:
    return "../" * (request.rel_url.raw_path.count("/") - 1) or "./"
