"""Who may come in: the limits on connections and on wrong passwords."""

import ipaddress
from collections import Counter, deque
from time import monotonic

from empire_bridge.seats.bans import BANNED_NETWORKS, covers
from empire_bridge.server.limits import USUAL_CONNECTIONS_PER_ADDRESS, Limits
from empire_bridge.server.visitors import Origin, TurnedAway
from empire_bridge.store import LiveGame

Network = ipaddress.IPv4Network | ipaddress.IPv6Network

LOCKED_OUT = "Too many wrong passwords have come from your address. Try again later."


def network_of(origin: Origin) -> Network | None:
    """What counts as one address, or None for a serial line and the like."""
    if origin.serial:
        return None
    try:
        address = ipaddress.ip_address(origin.address.partition("%")[0])
    except ValueError:
        return None
    if isinstance(address, ipaddress.IPv6Address):
        if address.ipv4_mapped:
            return ipaddress.IPv4Network(address.ipv4_mapped)
        if not address.is_loopback:
            # One subscriber has a whole /64 to pick from.
            return ipaddress.IPv6Network((address, 64), strict=False)
    return ipaddress.ip_network(address)


class _Recent:
    """How often something has come from each address in the last so many seconds."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._counts: Counter[Network] = Counter()
        self._times: deque[tuple[float, Network]] = deque()

    def add(self, network: Network) -> None:
        self._counts[network] += 1
        self._times.append((monotonic(), network))

    def count(self, network: Network) -> int:
        while self._times and self._times[0][0] <= monotonic() - self._seconds:
            _count_down(self._counts, self._times.popleft()[1])
        return self._counts[network]


class Admission:
    """Counts visitors from the network. Serial lines, doors and the host's own terminal always get in."""

    def __init__(self, game: LiveGame, limits: Limits) -> None:
        self._game = game
        self._limits = limits
        self._connected: Counter[Network] = Counter()
        self._total = 0
        self._failures = _Recent(limits.login_failure_seconds)
        self._calls = _Recent(60)

    def enter(self, network: Network | None) -> None:
        if network is None:
            return
        if any(covers(banned, network) for banned, _ in self._game.notes.items(BANNED_NETWORKS)):
            raise TurnedAway("The host has banned your address.")
        if self.locked_out(network):
            raise TurnedAway(LOCKED_OUT)
        if self._total >= self._limits.connections:
            raise TurnedAway("The server is full. Try again later.")
        most = self._limits.connections_per_address
        if most is None:
            most = self._limits.connections if network.is_loopback else USUAL_CONNECTIONS_PER_ADDRESS
        if self._connected[network] >= most:
            raise TurnedAway("Too many connections are open from your address.")
        if not network.is_loopback:
            # Every call is journalled, so a stranger who redials without end would fill the disk.
            if self._calls.count(network) >= self._limits.calls_per_minute:
                raise TurnedAway("Too many calls have come from your address. Try again in a minute.")
            self._calls.add(network)
        self._connected[network] += 1
        self._total += 1

    def leave(self, network: Network | None) -> None:
        if network is not None:
            _count_down(self._connected, network)
            self._total -= 1

    def note_failure(self, network: Network | None) -> None:
        if network is not None:
            self._failures.add(network)

    def locked_out(self, network: Network | None) -> bool:
        return network is not None and self._failures.count(network) >= self._limits.login_failures


def _count_down(counts: Counter[Network], network: Network) -> None:
    counts[network] -= 1
    if not counts[network]:
        del counts[network]
