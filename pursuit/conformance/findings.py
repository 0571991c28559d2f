"""What `check` returns, and its advice. As JSON, it is what the command prints."""

from typing import Literal

from msgspec import Struct

from pursuit.world.faults import FaultKind

Verdict = Literal["pass", "warn", "fail"]


class Finding(Struct, frozen=True):
    check: str
    verdict: Verdict
    detail: str
    advice: str = ""


class Report(Struct, frozen=True, kw_only=True):
    """It has `passed` if nothing failed. Checks that a failure makes pointless are left out."""

    agent: str
    seed: str
    passed: bool
    findings: list[Finding]


_FLUSH = "Outside Python, end each message with a newline and flush stdout."

_STARTER = "`pursuit new` writes one that works."

PYTHON_START = f"A Python agent is a class with act(self, observation). {_STARTER}"
LINES_START = (
    'A program must first print {"type": "hello", "protocol": 1} and a newline, and flush stdout. '
    + _STARTER
)
ZMQ_START = (
    "A program must connect a DEALER to PURSUIT_CONNECT, and send hello with the token in "
    f"PURSUIT_TOKEN. {_STARTER}"
)
PACE = "A busier machine would make it late. Move heavy work to start, which has more time."
CHANCE = (
    "Its results cannot be replayed. Draw all chance from a generator seeded with the briefing's "
    "seed, such as random.Random(briefing.seed), and keep the clock out of its choices."
)
LEAK = (
    "Its score would depend on which runs share a process. Keep state and generators on the object "
    "(outside Python, by `match`), not in globals or class attributes, and reset them at start."
)

_PITFALLS = (
    "The prey is None (null) while out of sight, and leading and teaching ask for choose, not act."
)

FOR_FAULT: dict[FaultKind, str] = {
    "crash": f"Start from the error above. {_PITFALLS}",
    "exit": f"It must keep running until bye: start from any error above. {_PITFALLS}",
    "hang": f"Reply to every request (start, speak, act or choose) with its id. {_FLUSH}",
    "late": "Answer within the request's deadline. Move heavy work to start, which has more time.",
    "illegal": (
        "A move is a whole number: 0 right, 1 left, 2 up, 3 down, 4 stay. A symbol is a cell "
        "number, -1 for nothing to report or -2 for off the air. Each call must return one."
    ),
    "garbage": (
        'A reply is {"type": "reply", "id": ID, "answers": [...]}, with the id of the request and '
        "one answer for each of its observations. Finish and error take no reply."
    ),
    "flood": "Send one reply to each request, and nothing unasked.",
}
