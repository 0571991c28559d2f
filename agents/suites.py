"""The built-in teammates, by name."""

from typing import NamedTuple

from pursuit.protocols.briefing import Game


class Teammate(NamedTuple):
    game: Game
    target: str  # "module:Class" under pursuit.agents
    summary: str


TEAMMATES = {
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
