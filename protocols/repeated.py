"""What is said in the two-predator games, where a pick of behaviour plays a whole episode."""

from msgspec import Struct


class Terms(Struct, frozen=True, kw_only=True):
    """The public terms of a repeated game. A pick is an index into `behaviours`."""

    behaviours: tuple[str, ...]
    rounds: int


class History(Struct, frozen=True):
    """The rounds played so far."""

    match: int
