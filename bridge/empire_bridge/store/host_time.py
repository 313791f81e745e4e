"""The host's clock, in seconds from the start of 1978."""

import time

_FROM_1970_TO_1978 = 252_460_800


def utc_time() -> int:
    return int(time.time()) - _FROM_1970_TO_1978


def zone_offset() -> int:
    return time.localtime().tm_gmtoff


def local_time() -> int:
    return utc_time() + zone_offset()
