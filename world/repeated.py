"""The two-predator scenarios. docs/two-predator-games.md explains each setting."""

from functools import cached_property
from math import isfinite
from typing import Annotated, Literal

from msgspec import Meta

from pursuit.protocols.briefing import Rules
from pursuit.protocols.repeated import Matrix
from pursuit.world.scenario import PAIR, Chance, Scenario

Behaviour = Literal["greedy", "greedy-probabilistic", "teammate-aware", "destinations"]
Behaviours = Annotated[tuple[Behaviour, ...], Meta(min_length=1, max_length=4)]
# The payoffs are solved exactly, over every placing of the predators.
Side = Annotated[int, Meta(ge=3, le=12)]
Sides = Annotated[tuple[Side, ...], PAIR]
EpisodeSteps = Annotated[int, Meta(ge=1, le=10_000)]
Rounds = Annotated[int, Meta(ge=1, le=500)]

TABLE_1_BEHAVIOURS: Behaviours = ("teammate-aware", "destinations", "greedy")
TABLE_1: Matrix = ((-4.583, -5.123, -5.152), (-5.123, -4.946, -4.615), (-5.152, -4.615, -4.379))
"""The payoffs printed in Barrett and Stone (2012)."""


class Repeated(Scenario, frozen=True, kw_only=True):
    """Rounds in which each predator picks a behaviour. The score is the steps of all episodes."""

    size: Side | Sides = 5
    steps: EpisodeSteps = 1000
    noise: Chance = 0.1
    rounds: Rounds
    behaviours: Behaviours

    def __post_init__(self) -> None:
        if len(set(self.behaviours)) < len(self.behaviours):
            raise ValueError("behaviours must all differ")

    def _check_offered(self, setting: str, *names: str) -> None:
        for name in names:
            if name not in self.behaviours:
                offered = ", ".join(self.behaviours)
                raise ValueError(f"{setting} names {name!r}, but the behaviours are {offered}")


class Leading(Repeated, frozen=True, kw_only=True):
    """2PS: chase together, with a teammate that best responds to the agent's last picks."""

    rounds: Rounds = 50
    behaviours: Behaviours = TABLE_1_BEHAVIOURS
    payoffs: Literal["exact", "paper"] | Matrix = "exact"
    memory: Annotated[int, Meta(ge=1, le=500)] = 1
    epsilon: Chance = 0.0
    opening: Behaviour | None = None  # by default, that of the worst equilibrium

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.opening:
            self._check_offered("opening", self.opening)
        if self.payoffs == "paper" and "greedy-probabilistic" in self.behaviours:
            raise ValueError("the paper's payoffs leave out greedy-probabilistic")
        if not isinstance(self.payoffs, str):
            count = len(self.behaviours)
            if [len(row) for row in self.payoffs] != [count] * count:
                raise ValueError(f"payoffs must be {count} rows of {count}, one per behaviour")
            if not all(isfinite(payoff) for row in self.payoffs for payoff in row):
                raise ValueError("payoffs must be finite")

    @cached_property
    def rules(self) -> Rules:
        return Rules(
            game="leading", grid=self.grid, steps=self.steps, predators=2, noise=self.noise
        )

    @property
    def forfeit_score(self) -> int:
        return self.rounds * self.steps


class Teaching(Repeated, frozen=True, kw_only=True):
    """2PT: take turns to chase alone, with a novice that goes by the results it has seen."""

    rounds: Rounds = 10
    behaviours: Behaviours = ("greedy", "destinations", "greedy-probabilistic")
    teacher_only: tuple[Behaviour, ...] = ("greedy",)
    estimates: tuple[EpisodeSteps, ...] | None = None  # an episode already seen, per behaviour
    bins: Annotated[int, Meta(ge=2, le=1000)] = 10
    bin_width: Annotated[int, Meta(ge=1, le=1000)] = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_offered("teacher_only", *self.teacher_only)
        if set(self.teacher_only) == set(self.behaviours):
            raise ValueError("teacher_only must leave the novice a behaviour")
        if self.estimates is not None and len(self.estimates) != len(self.behaviours):
            raise ValueError(f"estimates must be {len(self.behaviours)} numbers, one per behaviour")

    @cached_property
    def rules(self) -> Rules:
        return Rules(
            game="teaching", grid=self.grid, steps=self.steps, predators=1, noise=self.noise
        )

    @property
    def forfeit_score(self) -> int:
        return 2 * self.rounds * self.steps
