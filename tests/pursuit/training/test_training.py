from functools import partial

import numpy as np
import pytest

from pursuit.agents.baselines import Random
from pursuit.agents.herding.planning import network
from pursuit.agents.herding.planning.features import TURNED, describe
from pursuit.agents.herding.planning.planner import planner_of
from pursuit.protocols.errors import PursuitError
from pursuit.training.learner import Learner
from pursuit.training.schedule import learning_rates, train, train_into
from pursuit.world.scenario import Herding
from support.herding import scores
from support.planning import Told, values_of

SMALL = Herding(size=5, noise=0, sight=None, messages=False)


def test_the_learner_and_the_planner_compute_the_same_steps():
    learner = Learner(np.random.default_rng(0))
    planner = planner_of(SMALL.rules, learner.network)
    situation = np.array([3, 9, 14, 20, 7]), 2, 11, np.array([1, 0, 3, 2])

    frame = describe(planner.lens, np.eye(5), *situation, planner.features)
    steps = learner.steps(planner.features[None])[0, TURNED[frame]]

    assert -values_of(planner, 0.0, *situation) == pytest.approx(steps, abs=1e-4)


def test_a_seed_gives_the_same_file_every_time(tmp_path):
    curriculum = [(Herding(), 8), (SMALL, 8)]
    for name, seed in ("first", 0), ("again", 0), ("other", 1):
        network.save(train(learning_rates(45), seed, curriculum), tmp_path / name)
    first, again, other = ((tmp_path / name).read_bytes() for name in ("first", "again", "other"))
    assert first == again != other


@pytest.mark.slow
def test_a_short_training_learns_to_herd():
    learned = partial(Told, network=train(learning_rates(300), curriculum=[(SMALL, 128)]))
    assert scores(SMALL, learned, 20, member=True).mean() > 5 * scores(SMALL, Random, 20).mean()


def test_a_file_that_cannot_be_written_is_refused_before_the_training(tmp_path):
    with pytest.raises(PursuitError, match="missing"):
        train_into(tmp_path / "missing" / "weights.npz")
