import subprocess
import sys
from collections import Counter

import pytest

from pursuit.agents.baselines import Member, Random
from pursuit.agents.suites import SUITES, TEAMMATES, expand_teams
from pursuit.world.scenario import Classic, Herding
from support.herding import scores

CLASSIC = [
    name for name, one in TEAMMATES.items() if ".teams." in one.target and one.game == "classic"
]
HERDING = [
    name for name, one in TEAMMATES.items() if ".teams." in one.target and one.game == "herding"
]


def intact(scenario, runs, batch=256):
    return scores(scenario, Member, runs, member=True, batch=batch)


def test_every_teammate_is_in_exactly_one_split_of_its_game():
    splits = {(name, suite.game, suite.split) for suite in SUITES.values() for name in suite.teams}
    listed = Counter((name, game) for name, game, _ in splits)

    assert listed == {(name, one.game): 1 for name, one in TEAMMATES.items()}


def test_a_suites_name_stands_for_its_teams():
    names = expand_teams(["a+b+c+d", "herding-modelled-v1", "stepwise"])

    assert names == ("a+b+c+d", "specialist", "hesitant", "direct", "stepwise")


def test_the_suites_are_listed_without_numpy():
    code = "import sys, pursuit.agents.suites; sys.exit('numpy' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("team", CLASSIC)
@pytest.mark.parametrize(("size", "limit"), [(3, 10), (5, 18), ((4, 11), 60), (20, 110)])
def test_a_classic_team_captures_in_good_time(team, size, limit):
    assert intact(Classic(team=(team,), size=size, steps=2000), 100).mean() < limit


@pytest.mark.parametrize("team", HERDING)
def test_a_herding_team_captures_far_more_than_with_a_random_member(team):
    scenario = Herding(team=(team,))

    assert intact(scenario, 16).mean() > 2 + scores(scenario, Random, 16).mean()


@pytest.mark.parametrize(
    "scenario",
    [Classic(team=(team,), size=8) for team in CLASSIC]
    + [Herding(team=(team,), steps=90) for team in HERDING],
    ids=lambda scenario: scenario.team[0],
)
def test_a_team_makes_the_same_moves_in_any_batch(scenario):
    def moves(batch):
        made = {}

        def watch(step):
            for run, row in zip(step.drawn.runs[step.matches].tolist(), step.moves.tolist()):
                made[run, step.step] = row

        scores(scenario, Member, 3, member=True, batch=batch, watcher=watch)
        return made

    assert moves(1) == moves(3)
