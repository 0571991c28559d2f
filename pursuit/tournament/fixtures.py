"""What is played: who meets whom, in which world, on which draws."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import msgspec
from msgspec import Struct

from pursuit.containers import Sandbox
from pursuit.scenarios import restore_scenario
from pursuit.world import RULES_VERSION
from pursuit.world.scenario import Scenario


class Program(Struct, frozen=True):
    """An agent as it was when the tournament began. Any change to it makes another program."""

    agent: str  # as `--agent` takes it, in the folder `start` of the archive
    archive: str | None = None  # the digest of its files
    start: str = "."
    version: str = ""  # the digest of what is installed, and so not in the archive
    sandbox: Sandbox | None = None


MEMBER = Program("member")


@dataclass(frozen=True)
class Fixture:
    """All that decides the scores of some runs. Results are stored under its key, and no other."""

    scenario: Scenario
    seed: str
    lineup: tuple[Program, ...]
    members: tuple[int, ...] = ()  # the players that are told the team's secret
    hosts: tuple[int, ...] = ()  # the players of an external team, whose faults void a run
    rules_version: int = RULES_VERSION

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(self.json().encode()).hexdigest()[:16]

    def run_id(self, run: int) -> str:
        return f"{self.key}-{run}"

    def json(self) -> str:
        return msgspec.json.encode(self).decode()

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored: dict[str, Any] = msgspec.json.decode(text)
        return cls(
            restore_scenario(stored["scenario"]),
            stored["seed"],
            msgspec.convert(stored["lineup"], tuple[Program, ...]),
            tuple(stored["members"]),
            tuple(stored["hosts"]),
            stored["rules_version"],
        )


class Label(NamedTuple):
    """What people call a fixture."""

    agent: str
    scenario: str
    team: str


def team_of(players: Iterable[str]) -> str:
    """A league team's label. A name that would read as two is closed up."""
    return " + ".join(name.replace(" + ", "+") for name in players)


def players_of(team: str) -> list[str]:
    return team.split(" + ")


class Series:
    """Fixtures that are played together, and given up together when they keep being forfeited.

    Their runs have one order: run 0 of each fixture, then run 1 of each, and so on. All that
    follows the first `patience` forfeits in a row is withdrawn, whichever runs finished first.
    """

    def __init__(self, fixtures: dict[Label, Fixture], runs: int, patience: int = 0) -> None:
        self.labels, self.fixtures = list(fixtures), list(fixtures.values())
        self.runs, self._patience = runs, patience
        self.size = self._cutoff = runs * len(fixtures)
        self.problem: str | None = None
        self._forfeited: set[int] = set()

    def limit(self, index: int) -> int:
        """How many runs of fixture `index` are to be played. The others count as forfeits."""
        return (self._cutoff - index - 1) // len(self.fixtures) + 1

    def note_forfeit(self, index: int, run: int) -> None:
        first = last = place = run * len(self.fixtures) + index
        if not self._patience or place >= self._cutoff:
            return
        self._forfeited.add(place)
        while first - 1 in self._forfeited:
            first -= 1
        while last + 1 in self._forfeited:
            last += 1
        if last - first + 1 >= self._patience:
            self._cutoff = min(self._cutoff, first + self._patience)

    def give_up(self, problem: str) -> None:
        """It cannot be launched. Nothing is stored, so the next tournament tries again."""
        self.problem, self._cutoff = problem, 0

    @property
    def withdrawn(self) -> int:
        return self.size - self._cutoff
