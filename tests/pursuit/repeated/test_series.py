from functools import partial

import msgspec
import numpy as np
import pytest

from pursuit.agents.batch import BatchAgent
from pursuit.agents.catalogue import built_in_class
from pursuit.repeated import Lessons, play_series, terms_of
from pursuit.world.inline import InlinePlayer
from pursuit.world.loop import play_runs
from pursuit.world.repeated import Leading, Teaching


def play(scenario, agent, runs, batch=4096):
    if isinstance(agent, str):
        agent = built_in_class(agent, scenario.rules.game)
    players, rounds = [InlinePlayer(agent, False, batch)], []
    series = partial(play_series, scenario, "dev", players, watcher=rounds.append)
    return play_runs(scenario, np.arange(runs), players, series).scores, rounds


def near(scores, expected):
    return abs(scores.mean() - expected) < 4 * scores.std() / len(scores) ** 0.5


def test_the_exact_payoffs_of_leading_are_the_known_ones():
    expected = [[4.476, 5.191, 4.949], [5.191, 4.994, 4.696], [4.949, 4.696, 4.519]]

    assert -np.array(terms_of(Leading()).follower.payoffs) == pytest.approx(
        np.array(expected), abs=6e-4
    )


def test_the_exact_means_of_teaching_are_the_known_ones():
    means = [-arm.mean for arm in terms_of(Teaching()).novice.arms]

    assert means == pytest.approx([4.188, 4.389, 4.868], abs=6e-4)


@pytest.mark.parametrize("steps", [3, 1000])
@pytest.mark.parametrize("pick", range(3))
def test_real_episodes_take_as_long_as_the_payoffs_say(pick, steps):
    class Fixed(BatchAgent):
        def choose(self, histories):
            return np.full(len(histories), pick)

    scenario = Leading(size=(4, 6), steps=steps, rounds=1, opening="teammate-aware")
    scores, (only,) = play(scenario, Fixed, 20_000, batch=20_000)

    assert near(scores, -terms_of(scenario).follower.payoffs[pick][only.teammate_picks[0]])


def test_the_optimal_leader_plays_out_the_papers_example():
    scores, rounds = play(Leading(payoffs="paper", rounds=5), "optimal", 1)

    assert [(one.picks[0], one.teammate_picks[0]) for one in rounds] == [(1, 0), *[(2, 2)] * 4]
    assert scores[0] == sum(one.steps[0] for one in rounds)
    assert rounds[0].line().split()[:6] == [
        *("round", "1"),
        *("agent", "destinations"),
        *("teammate", "teammate-aware"),
    ]


def test_only_the_optimal_leader_leaves_the_poorer_equilibrium():
    last = {agent: play(Leading(), agent, 1)[1][-1] for agent in ("optimal", "myopic")}

    assert [(one.picks[0], one.teammate_picks[0]) for one in last.values()] == [(0, 0), (2, 2)]


def test_a_teammate_errs_as_often_as_epsilon_says():
    _, (only,) = play(Leading(epsilon=0.3, rounds=1), "myopic", 4000)

    assert np.bincount(only.teammate_picks) / 4000 == pytest.approx([0.1, 0.1, 0.8], abs=0.025)


@pytest.mark.parametrize(("agent", "teach"), [("optimal", True), ("myopic", False)])
def test_teachers_score_what_the_solver_predicts(agent, teach):
    scenario = Teaching(rounds=6, estimates=(4, 9, 5), bins=6, bin_width=2, size=7)
    scores, _ = play(scenario, agent, 8000)

    assert near(scores, -Lessons(terms_of(scenario).novice.arms, 6, teach).value)


def test_the_teacher_sometimes_gives_up_greedy_but_never_for_the_worst_behaviour():
    _, rounds = play(Teaching(), "optimal", 1000)

    assert set(np.concatenate([one.picks for one in rounds])) == {0, 1}
    assert set(np.concatenate([one.teammate_picks for one in rounds])) == {1, 2}


@pytest.mark.parametrize("scenario", [Leading(epsilon=0.2, memory=3), Teaching(rounds=4)])
def test_a_score_does_not_depend_on_the_batch(scenario):
    assert (play(scenario, "optimal", 9, batch=2)[0] == play(scenario, "optimal", 9)[0]).all()


@pytest.mark.parametrize(
    ("game", "settings", "complaint"),
    [
        (Leading, {"payoffs": [[1, 2], [3, 4]]}, "3 rows of 3"),
        (Leading, {"opening": "greedy-probabilistic"}, "the behaviours are"),
        (Leading, {"behaviours": ["greedy", "greedy"]}, "differ"),
        (Leading, {"behaviours": ["greedy-probabilistic"], "payoffs": "paper"}, "leave out"),
        (Teaching, {"behaviours": ["greedy"]}, "leave the novice"),
        (Teaching, {"estimates": [4]}, "one per behaviour"),
        (Teaching, {"size": 13}, "<= 12"),
    ],
)
def test_settings_that_do_not_fit_are_refused(game, settings, complaint):
    with pytest.raises(msgspec.ValidationError, match=complaint):
        msgspec.convert(settings, game)
