"""The errors that reach a user as one short message."""

from collections.abc import Iterable
from difflib import get_close_matches


class PursuitError(Exception):
    """A setting, name or file that the user can mend."""


class HostFault(PursuitError):
    """The broker, the world or a built-in teammate failed. No agent is scored for it."""


def unknown(kind: str, name: str, known: Iterable[str]) -> PursuitError:
    """The error for a misspelt name, with the nearest valid one."""
    names = list(known)
    nearest = "".join(f" Did you mean {near!r}?" for near in get_close_matches(name, names, n=1))
    return PursuitError(f"unknown {kind} {name!r}.{nearest} Valid: {', '.join(names) or 'none'}.")
