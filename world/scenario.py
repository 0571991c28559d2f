"""A scenario is data: the world, the team, and what the seat under test is told."""

from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta, Struct

from pursuit.protocols.briefing import Radio, Rules
from pursuit.protocols.grid import Grid

Chance = Annotated[float, Meta(ge=0, le=1)]
Seconds = Annotated[float, Meta(gt=0, le=86_400)]
Steps = Annotated[int, Meta(ge=1, le=1_000_000)]
Teams = Annotated[tuple[str, ...], Meta(min_length=1)]
HerdingSide = Annotated[int, Meta(ge=5, le=32)]
ClassicSide = Annotated[int, Meta(ge=3, le=256)]
# Not tuple[Side, Side]: in a union with a bounded int, that crashes msgspec 0.23.
PAIR = Meta(min_length=2, max_length=2)
Part = Literal["task", "roles", "protocol", "team"]


class Scenario(Struct, frozen=True, kw_only=True, dict=True, tag_field="game", tag=str.lower):
    """The settings that all games share. docs/scenarios.md explains each."""

    size: int | tuple[int, ...]
    steps: Steps
    deadline: Seconds | None = 1.0
    startup: Seconds | None = 30.0
    grace: Seconds = 5.0

    @property
    def grid(self) -> Grid:
        return Grid(self.size, self.size) if isinstance(self.size, int) else Grid(*self.size)

    @cached_property
    def rules(self) -> Rules:
        raise NotImplementedError

    @property
    def players(self) -> int:
        """How many agents connect. Player 0 is the one under test."""
        return 1

    @property
    def higher_is_better(self) -> bool:
        return False

    @property
    def unit(self) -> str:
        return "steps"

    @property
    def forfeit_score(self) -> int:
        return self.steps


class TeamScenario(Scenario, frozen=True, kw_only=True):
    """Four predators, of which one is taken out and replaced by the agent under test."""

    team: Teams
    mixed: bool = False
    seat: Annotated[int, Meta(ge=0, le=3)] | None = None
    reveal_team: bool = False
    reveal_noise: bool = True
    change_at: Steps | None = None
    change: tuple[Part, ...] = ("task", "roles", "protocol", "team")

    def __post_init__(self) -> None:
        if self.change_at and self.change_at >= self.steps:
            raise ValueError(f"change_at must be before the last of the {self.steps} steps")
        for team in self.team:
            if team.count("+") not in (0, 3):
                raise ValueError(f"team {team!r} must be one name, or four joined by '+'")

    @property
    def players(self) -> int:
        return 4

    @cached_property
    def team_names(self) -> tuple[str, ...]:
        """Every behaviour that a seat may be given."""
        return tuple(dict.fromkeys(name for team in self.team for name in team.split("+")))


class Herding(TeamScenario, frozen=True, kw_only=True):
    """Grizou, Barrett, Stone and Lopes (2016): drive the prey onto a secret cell, many times."""

    size: HerdingSide | Annotated[tuple[HerdingSide, ...], PAIR] = 7
    steps: Steps = 200
    team: Teams = ("specialist",)
    noise: Chance = 0.2
    sight: Annotated[int, Meta(ge=1, le=32)] | None = 2
    messages: bool = True
    message_noise: Chance = 0.2
    reference: Literal["any", "absolute", "relative"] = "any"
    candidates: Literal["listed", "wrong"] | None = "listed"
    tasks: Annotated[int, Meta(ge=1)] = 10
    role_sets: Annotated[int, Meta(ge=1)] = 10
    vocabularies: Annotated[int, Meta(ge=1, le=500)] = 5
    radio_loss: Chance = 0.0
    radio_delay: Annotated[int, Meta(ge=0, le=100)] = 0
    radio_range: Annotated[int, Meta(ge=0, le=32)] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        # Wrong lists are a second set, with nothing in common with the team's.
        sets = 2 if self.candidates == "wrong" else 1
        for name, possible in ("tasks", self.grid.area), ("role_sets", 24):
            if getattr(self, name) > possible // sets:
                raise ValueError(f"{name} can be at most {possible // sets} here")

    @cached_property
    def rules(self) -> Rules:
        return Rules(
            game="herding",
            grid=self.grid,
            steps=self.steps,
            prey="fleeing",
            noise=self.noise,
            sight=self.sight,
            messages=self.messages,
            message_noise=self.message_noise,
            radio=Radio(self.radio_loss, self.radio_delay, self.radio_range),
        )

    @property
    def higher_is_better(self) -> bool:
        return True

    @property
    def unit(self) -> str:
        return "captures"

    @property
    def forfeit_score(self) -> int:
        return 0


class Classic(TeamScenario, frozen=True, kw_only=True):
    """Barrett and Stone (2012): surround the prey anywhere, once, in as few steps as possible."""

    size: ClassicSide | Annotated[tuple[ClassicSide, ...], PAIR] = 5
    steps: Steps = 10_000
    team: Teams = ("greedy", "greedy-probabilistic", "teammate-aware", "destinations")
    noise: Chance = 0.0
    prey: Literal["random", "avoiding"] = "random"

    @cached_property
    def rules(self) -> Rules:
        return Rules(
            game="classic", grid=self.grid, steps=self.steps, prey=self.prey, noise=self.noise
        )
