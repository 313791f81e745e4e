"""A live game has no limit on its size, but what we write must be within those of what we read."""

from empire_bridge.saves.adapting import Draft
from empire_formats import names
from empire_formats.editions import live_end, span_of, split_numbered, telegram_spans
from empire_formats.limits import MAX_FILE_BYTES, MEGABYTE, check_game_size


def trim_to_limits(draft: Draft, label: str) -> None:
    """The log and the telegrams lose their oldest part. Raises LimitExceeded if that is not enough."""
    for name, data in draft.files.items():
        if (excess := len(data) - MAX_FILE_BYTES) <= 0:
            continue
        if name == names.LOG:
            start = data.find(b"\n", excess - 1) + 1 or excess
            draft.files = draft.files | {name: data[start:]}
        elif split_numbered(name)[0] == "telegrams":
            start = _trim_telegrams(draft, name)
        else:
            continue
        if start:
            limit = MAX_FILE_BYTES // MEGABYTE
            draft.lost.append(f"the oldest {start:,} bytes of {name}, which has grown past {limit} MB")
    check_game_size({name: len(data) for name, data in draft.files.items()}, label)


def _trim_telegrams(draft: Draft, name: str) -> int:
    data = draft.files[name][: live_end(draft.files, draft.edition, name)]
    starts = (span.start for span in telegram_spans(data))
    start = next((each for each in starts if len(data) - each <= MAX_FILE_BYTES), len(data))
    countries, country = bytearray(draft.files[names.COUNTRIES]), draft.edition.country
    for field in ("telegrams_seen", "telegrams_end"):
        span = span_of(country, field, split_numbered(name)[1] * country.codec.size)
        countries[span] = max(0, int.from_bytes(countries[span]) - start).to_bytes(4)
    draft.files = draft.files | {name: data[start:], names.COUNTRIES: bytes(countries)}
    return start
