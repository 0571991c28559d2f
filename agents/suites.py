"""The built-in teammates by name, and the suites that they form. Nothing heavy is imported."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from pursuit.protocols.briefing import Game


class Teammate(NamedTuple):
    game: Game
    target: str  # "module:Class" under pursuit.agents
    summary: str


Split = Literal["modelled", "validation", "held-out"]


class Suite(NamedTuple):
    """Teams to test against. Any change to its teams or their play makes a new version.

    An ad hoc agent may model the `modelled` ones, and be tuned on those and the `validation` ones.
    """

    game: Game
    split: Split
    teams: tuple[str, ...]


_PAPERS = {
    "specialist": Teammate(
        "herding", "herding.specialist:Specialist", "the paper's member: holds its role's side"
    ),
    "greedy": Teammate(
        "classic", "classic.teammates:Greedy", "GR: heads for the nearest free side"
    ),
    "greedy-probabilistic": Teammate(
        "classic", "classic.teammates:GreedyProbabilistic", "GP: greedy, by a wandering route"
    ),
    "teammate-aware": Teammate(
        "classic", "classic.teammates:TeammateAware", "TA: lets the farthest predator choose first"
    ),
    "destinations": Teammate(
        "classic", "classic.teammates:Destinations", "PD: closes in on a tightening circle"
    ),
}

# The first version of each game's splits: each teammate's summary. Its class is named after it.
_OURS: dict[tuple[Game, Split], dict[str, str]] = {
    ("classic", "modelled"): {
        "stationed": "always takes the side of its seat",
        "thrifty": "shares out the sides so that the team walks least",
        "first-come": "lets the nearest predator choose first",
        "sluggish": "teammate-aware, but often stands still",
        "erratic": "heads for the nearest free side, with random slips",
    },
    ("classic", "validation"): {
        "ranked": "lets lower seats choose first, and walks across first",
        "patient": "waits near its side until the whole team is close",
        "clumsy": "keeps the longest walk short, but veers left",
        "fickle": "switches, as a team, between circling and fixed sides",
    },
    ("classic", "held-out"): {
        "compass": "takes the side that it bears from, and lines up first",
        "magnetic": "drawn to free sides, and pushed away by teammates",
        "pincer": "works in pairs, one to each axis",
        "blocker": "covers the side that its teammates leave most open",
        "polite": "gives way to higher seats",
        "moody": "changes style on its own every few steps",
    },
    ("herding", "modelled"): {
        "hesitant": "a specialist that sometimes stands still",
        "direct": "walks straight to its post, with no planner",
    },
    ("herding", "validation"): {
        "stepwise": "drives along one axis at a time, and speaks only to report",
    },
    ("herding", "held-out"): {
        "opportunist": "shares out the sides afresh at every step",
        "rotating": "changes roles, as a team, in mid-match",
        "shadowing": "moves with the prey instead of waiting on its post",
    },
}


def _target(game: Game, split: Split, name: str) -> str:
    return f"{game}.teams.{split.replace('-', '_')}:{name.title().replace('-', '')}"


def _suite(game: Game, split: Split) -> Suite:
    papers = [name for name, one in _PAPERS.items() if (one.game, "modelled") == (game, split)]
    return Suite(game, split, (*papers, *_OURS[game, split]))


TEAMMATES = _PAPERS | {
    name: Teammate(game, _target(game, split, name), summary)
    for (game, split), summaries in _OURS.items()
    for name, summary in summaries.items()
}
SUITES = {f"{game}-{split}-v1": _suite(game, split) for game, split in _OURS}


def expand_teams(names: Iterable[str]) -> tuple[str, ...]:
    """The same teams, with each suite's name replaced by those in the suite."""
    return tuple(
        team for name in names for team in (SUITES[name].teams if name in SUITES else [name])
    )
