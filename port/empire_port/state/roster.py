"""Who is connected, and what the server holds for them in memory alone."""

from dataclasses import dataclass, field
from typing import Any, Self

MOST_MESSAGES = 1000  # the original's limit is its free memory


@dataclass(slots=True)
class Roster:
    # In order of arrival. As in the original, a client that has not yet logged in counts as country 0.
    countries: dict[int, int] = field(default_factory=dict)
    chatting: set[int] = field(default_factory=set)
    messages: dict[int, tuple[str, ...]] = field(default_factory=dict)
    stale_world: set[int] = field(default_factory=set)
    stale_country: set[int] = field(default_factory=set)

    def copy(self) -> "Roster":
        return Roster(
            self.countries.copy(),
            self.chatting.copy(),
            self.messages.copy(),
            self.stale_world.copy(),
            self.stale_country.copy(),
        )

    def remove(self, client: int) -> None:
        self.countries.pop(client, None)
        self.messages.pop(client, None)
        for clients in (self.chatting, self.stale_world, self.stale_country):
            clients.discard(client)

    def newest_client_of(self, country: int) -> int | None:
        return next((client for client, its in reversed(self.countries.items()) if its == country), None)

    def queue(self, client: int, message: str) -> bool:
        """False if the client has left too many unread."""
        waiting = self.messages.get(client, ())
        if len(waiting) < MOST_MESSAGES:
            self.messages[client] = (*waiting, message)
        return len(waiting) < MOST_MESSAGES

    def take_messages(self, client: int) -> tuple[str, ...]:
        return self.messages.pop(client, ())

    def mark_country_stale(self, country: int) -> None:
        self.stale_country.update([client for client, its in self.countries.items() if its == country])

    def as_seen_by(self, client: int) -> dict[str, Any]:
        """As JSON, the part that can change what this client does next."""
        newest = {country: each for each, country in self.countries.items()}
        relevant = {client, *self.chatting, *newest.values()}
        return {
            "countries": [pair for pair in self.countries.items() if pair[0] in relevant],
            "chatting": sorted(self.chatting),
            "messages": self.messages.get(client, ()),
            "stale_world": client in self.stale_world,
            "stale_country": client in self.stale_country,
        }

    @classmethod
    def from_view(cls, client: int, view: dict[str, Any]) -> Self:
        return cls(
            dict(view["countries"]),
            set(view["chatting"]),
            {client: tuple(view["messages"])},
            {client} if view["stale_world"] else set(),
            {client} if view["stale_country"] else set(),
        )
