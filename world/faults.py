"""How a player can fail."""

from typing import Literal

from msgspec import Struct

FaultKind = Literal["crash", "exit", "hang", "late", "illegal", "garbage", "flood"]


class Fault(Struct, frozen=True, kw_only=True):
    """Something that a player did wrong, `count` times in one run, noticed at `step`."""

    kind: FaultKind
    player: int
    step: int
    detail: str
    count: int = 1
    forfeit: bool = False
    exit_code: int | None = None
    stderr: str = ""

    def __str__(self) -> str:
        times = f" ({self.count} times)" if self.count > 1 else ""
        head = f"{self.kind} at step {self.step}{times}: {self.detail.rstrip()}"
        return f"{head}\n{self.stderr}".rstrip()


class Halt(Exception):
    """A fault that ends the batch: a forfeit, or a miss that no one match can be blamed for."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.detail)
        self.fault = fault
