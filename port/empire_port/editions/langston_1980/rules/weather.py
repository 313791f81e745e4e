"""One high and one low wander over the world, as sums of sines of the time."""

from functools import lru_cache

from empire_port.editions.langston_1980.pdp11 import Real, sine, to_int
from empire_port.editions.langston_1980.rules.geography import distance
from empire_port.editions.langston_1980.state.player import Representative, wrap

ROUGH_SEAS = 700  # below this, nothing is loaded or boarded, and no troops land


class Sky:
    """The weather of one minute. Its centres are absolute."""

    def __init__(self, minute: int, width: int, height: int) -> None:
        def wave(first: int, second: int) -> Real:
            return sine(minute * first) + sine(minute * second)

        self._width, self._height = width, height
        self._rise = wave(19, 17) * 85 + 180
        self._fall = wave(24, 15) * 85 - 180
        self.high = to_int(wave(29, 14) * (width >> 2)), to_int(wave(28, 9) * (height >> 2))
        self.low = to_int(wave(23, 13) * (width >> 2)), to_int(wave(26, 11) * (height >> 2))
        self._pressures: dict[tuple[int, int], int] = {}

    def pressure(self, x: int, y: int) -> int:
        distances = to_high, to_low = self._distance(self.high, x, y), self._distance(self.low, x, y)
        if distances not in self._pressures:
            self._pressures[distances] = to_int(self._rise / (to_high + 1) + self._fall / (to_low + 1) + 730)
        return self._pressures[distances]

    def _distance(self, centre: tuple[int, int], x: int, y: int) -> int:
        return distance(abs(wrap(centre[0] - x, self._width)), abs(wrap(centre[1] - y, self._height)))


_sky = lru_cache(maxsize=8)(Sky)


def _sky_after(player: Representative, hours: int) -> Sky:
    return _sky(player.now // 60 + hours * 60 & 0xFFFF, player.width, player.height)


def pressure(player: Representative, x: int, y: int, hours: int = 0) -> int:
    return _sky_after(player, hours).pressure(x + player.overlay.capital_x, y + player.overlay.capital_y)


def centres(player: Representative, hours: int = 0) -> list[tuple[int, int]]:
    """The low and the high, from the capital but not wrapped."""
    sky, overlay = _sky_after(player, hours), player.overlay
    return [(x - overlay.capital_x, y - overlay.capital_y) for x, y in (sky.low, sky.high)]
