import pickle
from functools import partial

import numpy as np
import pytest

from pursuit.agents.baselines import Random
from pursuit.inference.metrics import summarise
from pursuit.inference.watcher import InferenceWatcher
from pursuit.protocols.language import REFERENCES
from pursuit.protocols.observation import Belief
from pursuit.world.scenario import Classic, Herding
from support.herding import scores

SHORT = Herding(steps=20)


class Publisher(Random):
    """Publishes `belief(step, seat, secret)`. Seated as a member, it can be as right as we like."""

    def __init__(self, belief, briefings):
        super().__init__(briefings)
        self.belief = belief

    def beliefs(self, views):
        seats, secrets = self.briefings.seats, self.briefings.secrets
        return [self.belief(views.step, seats[m], secrets and secrets[m]) for m in views.matches]


def watched(belief, scenario=SHORT, runs=6, batch=256, watcher=None):
    watcher = watcher or InferenceWatcher()
    scores(scenario, partial(Publisher, belief), runs, member=True, batch=batch, watcher=watcher)
    return watcher


def measured(belief, scenario=SHORT, **options):
    return summarise(watched(belief, scenario, **options).records)


def sure(index, entries, chance=1.0):
    return [chance if one == index else (1 - chance) / (entries - 1) for one in range(entries)]


def role(right, chance=1.0):
    def belief(step, seat, secret):
        return Belief(role=sure((secret.roles[seat] + (not right(step))) % 4, 4, chance))

    return belief


def test_a_guess_counts_from_the_step_after_its_last_mistake():
    metrics = measured(role(lambda step: step not in (0, 6))).parts["role"]
    assert (metrics.median_steps, metrics.right_at_end) == (7, 1)
    assert metrics.brier == pytest.approx(2 * 2 / 20)


def test_a_guess_that_ends_wrong_never_settled():
    metrics = measured(role(lambda step: step < 19)).parts["role"]
    assert (metrics.median_steps, metrics.right_at_end) == (None, 0)


@pytest.mark.parametrize(("chance", "error"), [(0.75, 0), (0.95, 0.2), (0.5, 0.25)])
def test_calibration_is_the_gap_between_confidence_and_accuracy(chance, error):
    metrics = measured(role(lambda step: step % 4 > 0, chance)).parts["role"]
    assert metrics.calibration_error == pytest.approx(error)


def test_a_uniform_belief_is_calibrated_but_never_right():
    metrics = measured(lambda *_: Belief(protocol=[0.1] * 10), runs=40).parts["protocol"]
    assert metrics.right_at_end == 0
    assert metrics.calibration_error == pytest.approx(0)


def test_no_entry_of_a_list_without_the_truth_is_right():
    scenario = Herding(steps=5, candidates="wrong")
    metrics = measured(lambda *_: Belief(protocol=sure(0, 10)), scenario, runs=40)
    assert metrics.parts["protocol"].brier == 2


def test_after_a_change_the_new_secret_is_the_truth():
    def belief(step, seat, secret):
        return Belief(capture_cell=sure(SHORT.grid.number(secret.capture_cell), 49))

    assert measured(belief, Herding(steps=20, change_at=10)).parts["task"].brier == 0


@pytest.mark.parametrize(("flipped", "shift", "share"), [(0, 0, 1), (1, 0, 0), (0, 1, 0)])
def test_a_symbol_is_read_rightly_only_with_its_meaning_and_reference(flipped, shift, share):
    def belief(step, seat, secret):
        meanings = (np.argsort(secret.protocol.vocabulary) + shift + (step < 10)) % 49
        reference = REFERENCES.index(secret.protocol.reference) ^ flipped
        return Belief(reference=sure(reference, 2), meanings=meanings.tolist())

    metrics = measured(belief, Herding(steps=60))
    assert metrics.symbols_read == share
    assert metrics.parts["reference"].right_at_end == 1 - flipped


@pytest.mark.parametrize(("team", "right"), [("thrifty", 1), ("greedy", 0)])
def test_other_stands_for_every_team_that_a_belief_does_not_name(team, right):
    belief = Belief(team={"greedy": 0.25, "other": 0.75})
    metrics = measured(lambda *_: belief, Classic(team=(team,), steps=60), runs=20)
    assert metrics.parts["team"].right_at_end == right


def test_the_team_is_marked_in_runs_of_any_length():
    belief = Belief(team={"greedy": 0.25, "teammate-aware": 0.75})
    metrics = measured(lambda *_: belief, Classic(team=("teammate-aware",), steps=60), runs=20)
    assert list(metrics.parts) == ["team"]
    assert (metrics.parts["team"].median_steps, metrics.parts["team"].right_at_end) == (0, 1)


@pytest.mark.parametrize(
    "belief",
    [
        Belief(role=[]),
        Belief(role=[1.0] * 4),
        Belief(role=[0.5, float("nan"), 0.0, 0.0]),
        Belief(capture_cell=[1.0]),
        Belief(protocol=sure(11, 12)),
        Belief(meanings=[1]),
        Belief(team={}),
    ],
)
def test_a_malformed_belief_is_counted_and_ignored(belief):
    metrics = measured(lambda *_: belief)
    assert (metrics.parts, metrics.malformed) == ({}, 6 * 20)
    assert "ignored" in metrics.lines()[-1]


def test_an_agent_that_publishes_nothing_has_no_metrics():
    assert measured(lambda *_: None) is None


def wavering(step, seat, secret):
    return Belief(role=np.random.default_rng([step, *secret.roles]).dirichlet([1] * 4).tolist())


def test_batches_replays_and_merging_change_nothing():
    whole = watched(wavering).records
    replayed = watched(wavering, batch=1, watcher=watched(role(bool), batch=4)).records
    parts = [pickle.loads(pickle.dumps({run: replayed[run]})) for run in (5, 1, 0, 3, 4, 2)]
    merged = {run: record for part in parts for run, record in part.items()}
    assert summarise(merged) == summarise(whole)


def test_forfeited_runs_are_left_out():
    assert summarise(watched(wavering).records, {4, 5}) == measured(wavering, runs=4)
