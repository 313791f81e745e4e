"""Reading a posted form, within limits."""

import asyncio
from typing import NamedTuple

from aiohttp import web
from aiohttp.http_exceptions import HttpProcessingError

from empire_bridge.orders.scrubbing import LARGEST_FILE
from empire_bridge.web.pages import Declined

_LARGEST_REQUEST = 512 * 1024
_UPLOAD_SECONDS = 60


class Upload(NamedTuple):
    name: str
    data: bytes


class PostedForm(NamedTuple):
    fields: dict[str, str]
    file: Upload | None

    def get(self, name: str) -> str:
        return self.fields.get(name, "")

    def check_country(self, country: int) -> None:
        """Each of our forms says whose it is, since another tab may have signed in as somebody else."""
        if self.fields.get("as", str(country)) != str(country):
            raise Declined(
                401, "That page was another country's than the one now signed in, so nothing was done."
            )


async def read_form(request: web.Request, stated_limit: int = LARGEST_FILE) -> PostedForm:
    """A body of plain text counts as a file. One far over the limit is refused unread."""
    too_large = Declined(413, f"A file may have at most {stated_limit // 1024} KB.")
    if (request.content_length or 0) > _LARGEST_REQUEST:
        raise too_large
    try:
        async with asyncio.timeout(_UPLOAD_SECONDS):
            if request.content_type == "text/plain":
                return PostedForm({}, Upload("", await request.read()))
            posted = await request.post()
    except web.HTTPRequestEntityTooLarge:
        raise too_large from None
    except TimeoutError:
        raise Declined(408, "The upload took too long.") from None
    except (ValueError, LookupError, AssertionError, RuntimeError, HttpProcessingError):
        raise Declined(400, "The form could not be read.") from None
    fields = {name: value for name, value in posted.items() if isinstance(value, str)}
    for name in ("file", "text"):
        if isinstance(sent := posted.get(name), web.FileField):
            with sent.file as file:
                return PostedForm(fields, Upload(sent.filename, file.read()))
        if sent and (name == "file" or not isinstance(sent, str)):
            return PostedForm(
                fields, Upload("", sent.encode(errors="replace") if isinstance(sent, str) else bytes(sent))
            )
    return PostedForm(fields, None)
