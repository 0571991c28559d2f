import shutil
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

from pursuit import PursuitError, evaluate, load_scenario
from pursuit.adapters.parallel import PursuitParallelEnv
from pursuit.adapters.policy import PolicyAgent, SpeakingPolicyAgent
from pursuit.adapters.single import PursuitEnv

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
GAMES = ["classic", "herding", "herding-full"]
SHORT = {"steps": 30, "change_at": 15}


@pytest.mark.parametrize("learners", [2, 4])
@pytest.mark.parametrize("game", GAMES)
def test_the_parallel_environment_passes_pettingzoos_tests(game, learners):
    parallel_api_test(PursuitParallelEnv(game, SHORT, learners=learners), num_cycles=100)
    parallel_seed_test(lambda: PursuitParallelEnv(game, SHORT, learners=learners))


@pytest.mark.parametrize("speaks", [False, True])
@pytest.mark.parametrize("game", GAMES)
def test_the_single_environment_passes_gymnasiums_checks(game, speaks):
    check_env(gymnasium.make("AdhocPursuit-v1", scenario=game, speaks=speaks).unwrapped)


@pytest.mark.parametrize(
    ("game", "speaks", "member", "settings"),
    [
        ("classic", False, False, {}),
        ("classic", False, False, {"mixed": True, "change_at": 2}),
        ("herding", False, False, {}),
        ("herding", True, True, {"radio_loss": 0.2, "change_at": 30}),
    ],
)
def test_a_policy_meets_the_same_in_training_and_in_a_match(game, speaks, member, settings):
    scenario = load_scenario(game, {"steps": 60, "size": "5x6", **settings})

    def decide(vector):
        mixed = int(vector @ np.arange(1, len(vector) + 1))
        return (mixed % 5, mixed % 32) if speaks else mixed % 5

    env = PursuitEnv(scenario, member=member, speaks=speaks)
    vector, _ = env.reset(seed=3)
    in_training, total, over = [], 0, False
    while not over:
        assert vector in env.observation_space
        in_training.append(vector.tolist())
        vector, reward, terminated, truncated, _ = env.step(decide(vector))
        total, over = total + reward, terminated or truncated

    in_a_match = []

    class Trained(SpeakingPolicyAgent if speaks else PolicyAgent):
        def policy(self, vector):
            in_a_match.append(vector.tolist())
            return decide(vector)

    assert evaluate(scenario, Trained, 1, seed=3, member=member).results[0].scores == [abs(total)]
    assert in_a_match == in_training


def test_a_newcomers_vector_hides_the_secret_and_the_distant_prey():
    env = PursuitEnv("herding")
    vectors = np.array([env.reset(seed=seed)[0] for seed in range(30)])

    assert (vectors[:, 10:13] == [7, 7, 4]).all()
    seen = vectors[vectors[:, 8] < 7, 8:10]
    assert 0 < len(seen) < 30
    assert np.minimum(seen, 7 - seen).sum(axis=1).max() <= 2


def test_misuse_is_refused_with_its_cause():
    env = PursuitEnv("classic", {"steps": 1})
    env.reset(seed=1)
    with pytest.raises(ValueError, match="7 is not a move"):
        env.step(7)
    env.step(4)
    with pytest.raises(RuntimeError, match="call reset"):
        env.step(4)
    with pytest.raises(PursuitError, match="no environment"):
        PursuitEnv("leading")
    speaker = PursuitEnv("herding", speaks=True)
    speaker.reset(seed=1)
    with pytest.raises(ValueError, match=r"an action is \(move, message\), not 4"):
        speaker.step(4)


def test_the_example_learns_to_beat_chance(tmp_path):
    script = shutil.copy(Path(__file__).parents[3] / "examples/learning/q_learning.py", tmp_path)
    subprocess.run([sys.executable, script, "2000"], check=True)

    scenario = load_scenario("classic", {"team": "greedy", "steps": 100})
    learned, chance = evaluate(scenario, [script, "random"], 100, seed=2).results

    assert not learned.faults
    assert learned.mean < chance.mean / 2
