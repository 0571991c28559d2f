"""The built-in agents, by name. Nothing heavy is imported until one is asked for."""

from collections.abc import Mapping
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple, get_args

from pursuit.agents.suites import SUITES, TEAMMATES
from pursuit.protocols.briefing import Game
from pursuit.protocols.errors import PursuitError, unknown

if TYPE_CHECKING:
    from pursuit.agents.batch import BatchAgent


class BuiltIn(NamedTuple):
    summary: str
    targets: Mapping[Game, str]  # "module:Class" under pursuit.agents
    member: bool = False


AGENTS = {
    "adhoc": BuiltIn(
        "tracks, speaks and plans, with or without a list of candidates",
        {"herding": "herding.adhoc:AdHoc", "classic": "classic.adhoc:AdHoc"},
    ),
    "bayes": BuiltIn(
        "Grizou et al.'s newcomer: infers the secret, then imitates",
        {"herding": "herding.bayes:Bayes"},
    ),
    "mcts": BuiltIn(
        "Barrett and Stone's newcomer: infers the team, then searches",
        {"classic": "classic.mcts:Mcts"},
    ),
    "optimal": BuiltIn(
        "the exact best response (in classic: small grids, with the team known)",
        {
            "classic": "classic.optimal:Optimal",
            "leading": "repeated.leading:OptimalLeader",
            "teaching": "repeated.teaching:OptimalTeacher",
        },
    ),
    "myopic": BuiltIn(
        "picks the best behaviour, and ignores what that does to its teammate",
        {"leading": "repeated.leading:MyopicLeader", "teaching": "repeated.teaching:MyopicTeacher"},
    ),
    "member": BuiltIn(
        "whoever was taken out: the intact team",
        {"herding": "baselines:Member", "classic": "baselines:Member"},
        member=True,
    ),
    "mute": BuiltIn("a member that is off the air", {"herding": "baselines:Mute"}, member=True),
    "deaf": BuiltIn(
        "a member that neither speaks nor listens", {"herding": "baselines:Deaf"}, member=True
    ),
    "random": BuiltIn(
        "uniform over the five moves, or over the behaviours",
        dict.fromkeys(get_args(Game), "baselines:Random"),
    ),
}

# A teammate can also take the seat under test. A herding one is lost without the secret.
BUILT_INS = AGENTS | {
    name: BuiltIn(teammate.summary, {teammate.game: teammate.target}, teammate.game == "herding")
    for name, teammate in TEAMMATES.items()
}


@cache
def built_in_class(name: str, game: Game) -> "type[BatchAgent]":
    targets = BUILT_INS[name].targets
    if game not in targets:
        raise PursuitError(f"agent {name!r} plays {' and '.join(targets)}, not {game}")
    found: type[BatchAgent] = resolve_name(f"pursuit.agents.{targets[game]}")
    return found


def check_teammate(name: str, game: Game) -> None:
    if name not in TEAMMATES or TEAMMATES[name].game != game:
        known = [n for group in (TEAMMATES, SUITES) for n in group if group[n].game == game]
        raise unknown(f"{game} team", name, known)


def teammate_class(name: str, game: Game) -> "type[BatchAgent]":
    check_teammate(name, game)
    return built_in_class(name, game)
