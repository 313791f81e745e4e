"""Which words a game speaks in."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Self

from empire_port.text import catalogue

if TYPE_CHECKING:
    from empire_formats.original_copy import OriginalCopy


class Wording:
    """Our own words, except for the templates and the pages of help and doc that it is given."""

    def __init__(
        self,
        templates: Mapping[str, str] | None = None,
        pages: Mapping[str, Mapping[str, str]] | None = None,
        folder: str = "",
    ) -> None:
        self._folder = folder
        self.original_templates = dict(templates or {})
        self.original_pages = dict(pages or {})
        self._templates = dict(self.original_templates)

    @classmethod
    def from_copy(cls, copy: "OriginalCopy", folder: str = "") -> Self:
        """The original's words, for each message of a catalogue that the copy has all the pieces of."""
        sealed = _sealed_templates(folder)
        lengths = {int(length) for each in sealed.values() for length in catalogue.FINGERPRINT.findall(each)}
        pieces = _pieces_by_fingerprint(copy.strings, lengths)
        templates = {
            name: catalogue.FINGERPRINT.sub(lambda found: catalogue.escaped(pieces[found[0]]), template)
            for name, template in sealed.items()
            if all(found[0] in pieces for found in catalogue.FINGERPRINT.finditer(template))
        }
        return cls(templates, {"help": copy.help, "doc": copy.doc}, folder)

    @property
    def found(self) -> int:
        """How many messages are in the original's words."""
        return len(self.original_templates)

    @property
    def total(self) -> int:
        """How many messages the original has words for."""
        return len(_sealed_templates(self._folder))

    def render(self, message: str, /, **slots: object) -> str:
        template = self._templates.get(message)
        if template is None:
            subject = message.partition(".")[0]
            template = self._templates[message] = catalogue.messages_on(subject)[message]["ours"]
        return template.format_map(slots)


def _sealed_templates(folder: str) -> dict[str, str]:
    messages = catalogue.all_messages(folder)
    return {name: each["original"] for name, each in messages.items() if "original" in each}


def _pieces_by_fingerprint(strings: Iterable[str], lengths: set[int]) -> dict[str, str]:
    # In a program, a string has a NUL after it but may have code straight before it.
    endings = {string[-length:] for string in set(strings) for length in lengths if length <= len(string)}
    return {catalogue.fingerprint(ending): ending for ending in endings}
