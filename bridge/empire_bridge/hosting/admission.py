"""Who may come in: the limits on connections and on wrong passwords."""

import ipaddress
import time
from collections import Counter, deque

from empire_bridge.hosting.limits import USUAL_CONNECTIONS_PER_ADDRESS, Limits
from empire_bridge.hosting.visitors import Origin, TurnedAway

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


class Admission:
    """Counts visitors from the network. Serial lines, doors and the host's own terminal always get in."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._connected: Counter[Network] = Counter()
        self._total = 0
        self._failures: Counter[Network] = Counter()
        self._failure_times: deque[tuple[float, Network]] = deque()

    def enter(self, network: Network | None) -> None:
        if network is None:
            return
        if self.locked_out(network):
            raise TurnedAway(LOCKED_OUT)
        if self._total >= self._limits.connections:
            raise TurnedAway("The server is full. Try again later.")
        most = self._limits.connections_per_address
        if most is None:
            most = self._limits.connections if network.is_loopback else USUAL_CONNECTIONS_PER_ADDRESS
        if self._connected[network] >= most:
            raise TurnedAway("Too many connections are open from your address.")
        self._connected[network] += 1
        self._total += 1

    def leave(self, network: Network | None) -> None:
        if network is not None:
            _count_down(self._connected, network)
            self._total -= 1

    def note_failure(self, network: Network | None) -> None:
        if network is not None:
            self._failures[network] += 1
            self._failure_times.append((time.monotonic(), network))

    def locked_out(self, network: Network | None) -> bool:
        forgiven = time.monotonic() - self._limits.login_failure_seconds
        while self._failure_times and self._failure_times[0][0] <= forgiven:
            _count_down(self._failures, self._failure_times.popleft()[1])
        return network is not None and self._failures[network] >= self._limits.login_failures


def _count_down(counts: Counter[Network], network: Network) -> None:
    counts[network] -= 1
    if not counts[network]:
        del counts[network]
