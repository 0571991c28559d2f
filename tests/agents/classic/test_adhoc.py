from functools import partial

import numpy as np
import pytest

from pursuit.agents.baselines import Random
from pursuit.agents.classic.adhoc import AdHoc
from pursuit.agents.classic.adhoc.inference import TeamBelief
from pursuit.agents.classic.adhoc.styles import PAPERS_STYLES, Aim, intend, style_prior, target_of
from pursuit.agents.classic.arena import arena_of, centred
from pursuit.agents.classic.models import policy_named, probabilities
from pursuit.evaluation import evaluate
from pursuit.protocols.errors import PursuitError
from pursuit.protocols.grid import Grid
from pursuit.regret import measure_regret
from pursuit.world.batches import Views
from pursuit.world.draw import draw
from pursuit.world.scenario import Classic
from support.classic import last_beliefs, play_inline, random_states

QUICK = partial(AdHoc, futures=8, depth=1)


def centred_states(grid, count):
    return np.array([centred(arena_of(grid), state) for state in random_states(grid, count)])


def believed(scenario, runs):
    """The belief of a seat that watches the `random` agent's matches, with the noise withheld."""
    beliefs = {}

    def watch(step):
        for row, run in enumerate(step.drawn.runs[step.matches].tolist()):
            belief = beliefs.setdefault(run, TeamBelief(arena_of(scenario.grid), 0, None))
            belief.update(step.before[row], step.moves[row, 0], step.after[row])

    play_inline(scenario, Random, runs, watcher=watch)
    return list(beliefs.values())


@pytest.mark.parametrize("name", PAPERS_STYLES)
def test_each_of_the_papers_teammates_is_exactly_a_style(name):
    grid, style = Grid(6, 9), PAPERS_STYLES[name]
    arena, states = arena_of(grid), centred_states(grid, 200)
    ours = np.empty((len(states), 5))
    for state, out in zip(states, ours):
        target = target_of(arena, state, 1, int(style.aim))
        intend(arena, state, 1, target, int(style.gait), style.waits, out)
    assert np.array_equal(ours, probabilities(policy_named(name), grid, states, 1))


def test_the_prior_over_styles_sums_to_one():
    assert style_prior().sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("team", "verdict"),
    [
        *((name, name) for name in PAPERS_STYLES),
        ("greedy+destinations+teammate-aware+greedy-probabilistic", "mixed"),
        ("sluggish", "other"),
    ],
)
def test_it_publishes_what_kind_of_team_it_has(team, verdict):
    beliefs = last_beliefs(Classic(size=20, steps=16, team=(team,), seat=0), QUICK, runs=8)
    assert [sum(belief.values()) for belief in beliefs] == pytest.approx([1] * 8)
    assert np.mean([belief[verdict] for belief in beliefs]) > 0.5


def test_it_learns_which_side_each_stranger_keeps_to():
    beliefs = believed(Classic(size=20, steps=100, team=("stationed",), seat=0), runs=10)
    draws = np.random.default_rng(0).random((50, 4))
    aims = np.array([belief.sample(draws)[:, 1:, 0] for belief in beliefs])
    assert np.mean(aims == [Aim.LEFT_SIDE, Aim.TOP_SIDE, Aim.BOTTOM_SIDE]) > 0.8


def test_it_expects_sharers_to_take_the_sides_that_they_are_nearest():
    grid = Grid(9, 9)
    state = np.array([grid.number(cell) for cell in [(4, 1), (4, 7), (7, 4), (1, 4), (4, 4)]])
    belief = TeamBelief(arena_of(grid), 0, 0.0)
    belief.begin(state)
    aims = belief.sample(np.random.default_rng(0).random((2000, 4)))[:, 1:, 0]
    shared = aims[(aims < Aim.PREY).all(axis=1) & (aims[:, 0] != aims[:, 1])]
    assert np.mean((shared == [Aim.TOP_SIDE, Aim.RIGHT_SIDE, Aim.LEFT_SIDE]).all(axis=1)) > 0.7


@pytest.mark.parametrize("noise", [0, 0.35])
def test_it_works_out_a_withheld_noise(noise):
    beliefs = believed(Classic(size=20, steps=80, noise=noise, seat=0), runs=5)
    assert np.median([belief.noise for belief in beliefs]) == noise


def test_it_follows_a_change_of_team():
    teams = ("destinations", "teammate-aware")
    scenario, chances = Classic(size=100, steps=24, team=teams, change_at=12), []

    def watch(step):
        if step.step == 23:
            truths = step.drawn.teams[step.matches, 0]
            for one, truth in zip(step.beliefs[0], truths):
                chances.append((one.team[teams[truth]], one.team[teams[1 - truth]]))

    play_inline(scenario, QUICK, runs=12, watcher=watch)
    right, wrong = np.array(chances).T
    assert len(right) == 12
    assert right.mean() > 0.5  # far from the prey, many strangers walk just as these teams do
    assert wrong.max() < 0.01


def test_it_believes_a_briefing_that_names_the_team():
    scenario = Classic(size=9, steps=1, team=("destinations",), reveal_team=True)
    assert last_beliefs(scenario, QUICK, runs=1)[0]["destinations"] > 0.98


def test_it_breaks_out_of_a_standoff_with_the_avoiding_prey():
    scenario, matches = (
        Classic(size=7, prey="avoiding", seat=0, team=("greedy",), reveal_team=True),
        np.arange(30),
    )
    agent = AdHoc(
        draw(scenario, "dev", matches).briefings(0, False), futures=4, depth=0, learn="nothing"
    )
    states, nothing = random_states(scenario.grid, 1).repeat(30, axis=0), np.empty((30, 0), int)
    tried = [
        len(set(agent.act(Views(step, matches, states, nothing, nothing)))) for step in range(4)
    ]
    assert tried[0] < tried[3] == 5


def test_batching_changes_no_score():
    scenario = Classic(size=(6, 4), noise=0.1, reveal_noise=False, mixed=True)
    alone, together = (play_inline(scenario, QUICK, 8, batch).tolist() for batch in (1, 8))
    assert alone == together


def test_its_regret_on_the_papers_grid_is_small():
    assert measure_regret(Classic(team=("greedy",)), "adhoc", 40, "dev").regret < 0.16


@pytest.mark.parametrize("size", [3, (3, 40), 8, 64])
def test_it_beats_the_member_that_it_replaced_on_other_grids(size):
    scenario = Classic(size=size, team=("greedy-probabilistic",))
    [ours] = evaluate(scenario, "adhoc:futures=16,depth=1", 60 if size == 3 else 12, "dev").results
    assert ours.mean < evaluate(scenario, "member", 2000, "dev").results[0].mean


def test_a_search_beyond_the_limits_is_refused():
    with pytest.raises(PursuitError, match="futures"):
        evaluate("classic", "adhoc:futures=1000000", runs=1)
