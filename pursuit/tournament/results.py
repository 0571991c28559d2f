"""What `run_tournament` returns. As JSON, it is what the command prints."""

from typing import Any

from msgspec import Struct

from pursuit.world.faults import Fault


class Interval(Struct, frozen=True):
    """An estimate and its 95% interval, which is None when there is too little to tell."""

    value: float
    low: float | None = None
    high: float | None = None


class Ratio(Interval, frozen=True):
    """`unreliable` flags a denominator so small, or so uncertain, that the ratio means little."""

    unreliable: bool = False


class Rank(Struct, frozen=True):
    """A place, and the range that holds the true one for all entrants at once, 95% of the time."""

    place: int
    best: int
    worst: int


class Run(Struct, frozen=True):
    id: str
    score: int
    scenario: str
    team: str


class Incident(Struct, frozen=True):
    """One kind of fault: how many runs had it, and the first of them."""

    runs: int
    example: Fault
    run: Run


class Record(Struct, frozen=True, kw_only=True):
    """What happened in an entrant's runs. The `withdrawn` ones count among its `forfeits`."""

    runs: int
    forfeits: int
    withdrawn: int
    problem: str | None
    histogram: dict[int, int]
    best: Run | None
    worst: Run | None
    incidents: list[Incident]


class Standing(Struct, frozen=True, kw_only=True):
    """`unseen` widens the claim to teams like those played. A league ranks by `contribution`."""

    agent: str
    rank: Rank
    mean: Interval
    record: Record
    unseen: Interval | None = None
    unseen_rank: Rank | None = None
    contribution: Interval | None = None
    of_intact: Ratio | None = None
    of_best_response: Ratio | None = None
    worst_team: tuple[str, float] | None = None
    by_team: list[float] = []  # in the order of the results' `teams`


class Pair(Struct, frozen=True, gc=False):
    """`ahead`'s score less `behind`'s. The interval and p-values allow for all the pairs.

    `runs_to_settle` is the `runs` at which a gap of this size would be found four times in five.
    """

    ahead: str
    behind: str
    difference: float
    margin: float | None
    p_value: float
    runs_to_settle: int | None
    unseen_p_value: float | None


class Team(Struct, frozen=True, kw_only=True):
    """A team in a scenario. `pilot` is its mean on seeds of its own, which `s_min` judged."""

    scenario: str
    name: str
    weight: float
    pilot: float | None = None
    intact: float | None = None
    best_response: float | None = None


class Results(Struct, frozen=True, kw_only=True):
    """`seed` is None when it was drawn: it is then in results.sqlite, and nowhere else."""

    title: str
    format: str
    seed: str | None
    rules_version: int
    unit: str
    higher_is_better: bool
    runs: int
    scenarios: dict[str, dict[str, Any]]
    standings: list[Standing]
    pairs: list[Pair]
    teams: list[Team] = []
    excluded: list[Team] = []
    intact: Interval | None = None
    best_response: float | None = None
    played: int = 0  # the runs that this call added
