from functools import partial

import numpy as np
import pytest

from pursuit.agents import networks
from pursuit.agents.baselines import Random
from pursuit.agents.classic.adhoc.judge import SIDES, Judge, judge_for
from pursuit.agents.classic.adhoc.styles import PAPERS_STYLES
from pursuit.agents.classic.exact import solve
from pursuit.agents.classic.models import policy_named
from pursuit.agents.herding.planning.features import TURNED, describe
from pursuit.agents.herding.planning.planner import planner_of
from pursuit.protocols.errors import PursuitError
from pursuit.training import classic, courses_for, herding, train_into
from pursuit.training.herding.practice import steps_after
from pursuit.world.scenario import Classic, Herding
from support.herding import scores
from support.planning import Told, values_of

SMALL = Herding(size=5, noise=0, sight=None, messages=False)


def test_the_learner_and_the_planner_compute_the_same_steps():
    learner = herding.new_learner(np.random.default_rng(0))
    planner = planner_of(SMALL.rules, learner.network)
    situation = np.array([3, 9, 14, 20, 7]), 2, 11, np.array([1, 0, 3, 2])

    frame = describe(planner.lens, np.eye(5), *situation, planner.features)
    steps = steps_after(learner, planner.features[None])[0, TURNED[frame]]

    assert -values_of(planner, 0.0, *situation) == pytest.approx(steps, abs=1e-4)


def test_a_seed_gives_the_same_file_every_time(tmp_path):
    curriculum = [(Herding(), 8), (SMALL, 8)]
    for name, seed in ("first", 0), ("again", 0), ("other", 1):
        networks.save(herding.train(45, seed, curriculum=curriculum), tmp_path / name)
    first, again, other = ((tmp_path / name).read_bytes() for name in ("first", "again", "other"))
    assert first == again != other


@pytest.mark.slow
def test_a_short_training_learns_to_herd():
    learned = partial(Told, network=herding.train(300, curriculum=[(SMALL, 128)]))
    assert scores(SMALL, learned, 20, member=True).mean() > 5 * scores(SMALL, Random, 20).mean()


def test_training_brings_a_classic_network_near_the_exact_values():
    scenario = Classic(size=5)
    futures = classic.random_starts(scenario.grid, np.random.default_rng(1), 1000)
    futures.styles[:], futures.seats[:] = PAPERS_STYLES["greedy"], 0
    exact = solve(scenario.rules, [policy_named("greedy")] * 4, 0).steps(futures.states)

    def regret(judge):
        moves = judge.steps(futures).argmin(axis=1)
        return np.mean(exact[np.arange(len(moves)), moves] - exact.min(axis=1))

    untrained, trained = (Judge(scenario.grid, 5, classic.train(5, n)) for n in (0, 300))
    assert regret(judge_for(scenario.grid)) < regret(trained) < regret(untrained) / 3


def test_training_writes_a_network_of_the_shipped_shape_for_each_side(tmp_path):
    files = [train_into(tmp_path / "new", course) for course in courses_for("classic", rounds=1)]
    for side, file in zip(SIDES, files, strict=True):
        shipped = judge_for(Classic(size=side).grid).network
        assert [one.shape for one in networks.load(file)] == [one.shape for one in shipped]


def test_a_folder_that_cannot_be_written_is_refused_before_the_training(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(PursuitError, match="taken"):
        train_into(tmp_path / "taken", *courses_for("herding"))
