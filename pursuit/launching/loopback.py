"""A link to a user's agent in this very process, so that it meets the wire's own checks."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from pursuit.agents.responder import Crew, hello_of, responder
from pursuit.launching import Terminated
from pursuit.launching.serve import crew_of
from pursuit.launching.specs import ClassSpec, PythonSpec
from pursuit.protocols.errors import PursuitError
from pursuit.protocols.messages import Bye, Failed, Heard, Message, Request


class Loopback:
    def __init__(self, crew: Crew, player: int) -> None:
        self._respond, self._player = responder(crew), player
        self._outbox = [Heard(player, hello_of(crew))]

    def send(self, player: int, message: Message) -> None:
        if isinstance(message, Bye):
            return
        try:
            reply = self._respond(message)  # type: ignore[arg-type]
        except Terminated:
            raise
        except SystemExit as leaving:
            called = f"called sys.exit({leaving.code!r})"
            reply = Failed(message.id, called) if isinstance(message, Request) else None
        if reply:
            self._outbox.append(Heard(self._player, reply))

    def receive(self, timeout: float) -> list[Heard] | None:
        arrivals, self._outbox = self._outbox, []
        return arrivals or None


@contextmanager
def loaded_here(spec: ClassSpec | PythonSpec, player: int) -> Iterator[Loopback]:
    file = isinstance(spec, PythonSpec) and spec.source.endswith(".py") and Path(spec.source)
    with _own_imports(file.resolve().parent) if file else nullcontext():
        try:
            crew = crew_of(spec)
        except Terminated:
            raise
        except SystemExit as leaving:
            called = f"it called sys.exit({leaving.code!r})"
            raise PursuitError(f"{spec.label} did not start: {called}") from None
        yield Loopback(crew, player)


@contextmanager
def _own_imports(folder: Path) -> Iterator[None]:
    """What a file imports from beside it leaves with it: the next agent may use the same names."""
    searched, imported = set(sys.path), set(sys.modules)
    try:
        yield
    finally:
        new = set(sys.modules) - imported
        own = {name for name in new if "." not in name and _lies_in(folder, name)}
        for name in new:
            if name.partition(".")[0] in own:
                del sys.modules[name]
        sys.path[:] = [one for one in sys.path if one in searched or Path(one).resolve() != folder]


def _lies_in(folder: Path, module: str) -> bool:
    spec = getattr(sys.modules[module], "__spec__", None)
    places = (spec.submodule_search_locations or [spec.origin]) if spec else []
    homes = folder / module, folder / f"{module}.py"
    return any(Path(place).resolve() in homes for place in places if place)
