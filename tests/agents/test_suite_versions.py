"""Published scores name a suite's version, so a version's teams must go on playing as they do."""

import numpy as np
import pytest

from pursuit.agents.suites import SUITES
from pursuit.analysis.cases import chances_of, player_of
from pursuit.protocols.briefing import Secret
from pursuit.protocols.grid import Cell
from pursuit.protocols.language import Protocol
from pursuit.world.batches import Briefings, Views
from pursuit.world.scenario import Classic, Herding

FINGERPRINTS = {
    "classic-modelled-v1": -1.673029,
    "classic-validation-v1": 6.508125,
    "classic-held-out-v1": -10.023547,
    "herding-modelled-v1": 17.124468,
    "herding-validation-v1": 15.995536,
    "herding-held-out-v1": 12.244794,
}


def fingerprint(suite):
    """A weighted sum of every team's chances in fixed states."""
    random, rows = np.random.RandomState(0), np.arange(200)
    states = np.array([random.permutation(49)[:5] for _ in rows])
    secret = Secret(Cell(2, 5), (2, 0, 3, 1), Protocol("absolute", tuple(range(49))))
    scenario = Classic(size=7) if suite.game == "classic" else Herding(sight=None, messages=False)
    briefings = Briefings(scenario.rules, rows % 4, rows.astype(np.uint64), secrets=[secret] * 200)
    nothing = np.empty((200, 0), np.int64)
    chances = np.array(
        [
            chances_of(player_of(team, briefings), Views(step, rows, states, nothing, nothing))
            for team in suite.teams
            for step in (0, 55)
        ]
    )
    return float((chances * random.uniform(-1, 1, chances.shape)).sum())


@pytest.mark.parametrize("name", SUITES)
def test_a_suite_plays_as_its_version_always_has(name):
    assert fingerprint(SUITES[name]) == pytest.approx(FINGERPRINTS[name], abs=1e-5)
