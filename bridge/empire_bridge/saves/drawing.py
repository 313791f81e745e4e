"""A chart as a picture. PNG and SVG share one arrangement."""

import io
from collections.abc import Iterator
from functools import cache
from html import escape
from typing import NamedTuple

from empire_bridge.saves.charts import Chart, Square
from empire_port.discipline import printable

_CELL = 16
_MARGIN = 48
_LEGEND_WIDTH = 280
_LEGEND_STEP = 20
_LABEL_EVERY = 4
_FONT_SIZE = 12
_INK = "#1c1c1c"


class _Label(NamedTuple):
    x: int
    y: int  # of its middle
    text: str
    anchor: str  # as SVG has it


class _Page:
    def __init__(self, chart: Chart) -> None:
        legend_left = _MARGIN + len(chart.columns) * _CELL + 2 * _CELL
        self.width = legend_left + _LEGEND_WIDTH
        self.height = _MARGIN + max(len(chart.rows) * _CELL, len(chart.legend) * _LEGEND_STEP) + _CELL
        self.squares = [
            (_MARGIN + across * _CELL, _MARGIN + down * _CELL, chart.squares[row, column])
            for down, row in enumerate(chart.rows)
            for across, column in enumerate(chart.columns)
            if (row, column) in chart.squares
        ]
        self.labels = [_Label(_MARGIN, _CELL, chart.title, "start")]
        self.labels += [_Label(_MARGIN - 6, y, text, "end") for y, text in _ticks(chart.rows)]
        self.labels += [_Label(x, _MARGIN - 10, text, "middle") for x, text in _ticks(chart.columns)]
        for index, (square, meaning) in enumerate(chart.legend):
            top = _MARGIN + index * _LEGEND_STEP
            self.squares.append((legend_left, top, square))
            text = printable(meaning.replace("\n", "?"))
            self.labels.append(_Label(legend_left + _CELL + 8, top + _CELL // 2, text, "start"))


def _ticks(coordinates: list[int]) -> Iterator[tuple[int, str]]:
    for index, coordinate in enumerate(coordinates):
        if len(coordinates) <= 16 or coordinate % _LABEL_EVERY == 0:
            yield _MARGIN + index * _CELL + _CELL // 2, str(coordinate)


def to_svg(chart: Chart) -> bytes:
    page, middle = _Page(chart), _CELL // 2
    kinds = {square: number for number, square in enumerate(dict.fromkeys(each[2] for each in page.squares))}
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{page.width}" height="{page.height}" '
        f'viewBox="0 0 {page.width} {page.height}" '
        f'font-family="sans-serif" font-size="{_FONT_SIZE}" fill="{_INK}">',
        f"<title>{escape(chart.title)}</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        "<defs>",
    ]
    for square, number in kinds.items():
        parts.append(
            f'<g id="s{number}"><rect width="{_CELL}" height="{_CELL}" fill="{square.colour}"/>'
            f'<text x="{middle}" y="{middle + 4}" text-anchor="middle">{escape(square.letter)}</text>'
            + ('<circle cx="13" cy="3" r="2.5"/>' if square.has_ships else "")
            + "</g>"
        )
    parts.append("</defs>")
    parts += [f'<use href="#s{kinds[square]}" x="{x}" y="{y}"/>' for x, y, square in page.squares]
    parts += [
        f'<text x="{x}" y="{y + 4}" text-anchor="{anchor}">{escape(text)}</text>'
        for x, y, text, anchor in page.labels
    ]
    return "\n".join([*parts, "</svg>\n"]).encode()


def to_png(chart: Chart) -> bytes:
    from PIL import Image, ImageDraw, ImageFont

    page, font = _Page(chart), ImageFont.load_default(_FONT_SIZE)

    @cache
    def tile(square: Square) -> Image.Image:
        image = Image.new("RGB", (_CELL, _CELL), square.colour)
        pen = ImageDraw.Draw(image)
        pen.text((_CELL // 2, _CELL // 2), square.letter, _INK, font, anchor="mm")
        if square.has_ships:
            pen.ellipse((11, 1, 15, 5), _INK)
        return image

    picture = Image.new("RGB", (page.width, page.height), "white")
    for x, y, square in page.squares:
        picture.paste(tile(square), (x, y))
    pen = ImageDraw.Draw(picture)
    for x, y, text, anchor in page.labels:
        pen.text((x, y), text, _INK, font, anchor={"start": "lm", "middle": "mm", "end": "rm"}[anchor])
    encoded = io.BytesIO()
    picture.save(encoded, "PNG")
    return encoded.getvalue()
