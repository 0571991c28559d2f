from functools import partial

import numpy as np
import pytest

from pursuit.agents.classic.belief import evidence, updated
from pursuit.agents.classic.library import PAPERS_TEAMS
from pursuit.agents.classic.mcts import Mcts
from pursuit.agents.classic.mcts.search import back_up
from pursuit.agents.classic.mcts.table import MOST_ENTRIES, claim, empty_table, find
from pursuit.evaluation import evaluate
from pursuit.protocols.errors import PursuitError
from pursuit.protocols.grid import Grid
from pursuit.regret import measure_regret
from pursuit.world.board import board_of
from pursuit.world.scenario import Classic
from support.classic import last_beliefs, play_inline, state_of

QUICK = partial(Mcts, rollouts=30)


def test_evidence_halves_a_moves_chance_for_each_rival():
    grid = Grid(9, 9)
    before = state_of(grid, (4, 4), (5, 4), (3, 4), (4, 6), (0, 0))
    after = state_of(grid, (4, 4), (5, 4), (2, 4), (4, 5), (0, 0))
    seen = evidence(board_of(grid).moved, before, after)
    assert seen[0].tolist() == [1, 0.5, 0.5, 0, 1]
    assert seen[2].tolist() == [0, 1, 0, 0, 0]


@pytest.mark.parametrize(
    ("chances", "update", "unlikely", "expected"),
    [
        ([0.3, 0.1], "bayes", "drop", [0.75, 0.25]),
        ([1, 0], "polynomial", "drop", [2 / 3, 1 / 3]),
        ([0, 0], "bayes", "drop", [0.5, 0.5]),
        ([1, 1e-5], "bayes", "drop", [1, 0]),
        ([1, 0], "bayes", "floor", [1 / 1.0001, 1e-4 / 1.0001]),
        ([1, 0], "bayes", "mix", [0.975, 0.025]),
    ],
)
def test_the_belief_follows_the_papers_rules(chances, update, unlikely, expected):
    weights = updated(np.full(2, 0.5), np.array(chances, float), update, unlikely)
    assert weights == pytest.approx(expected)


def test_a_backup_counts_only_the_earliest_use_of_a_pair_and_blends_in_the_best_value():
    table, names = empty_table(64), np.array([100, 210, 100, 0])
    back_up(table, np.array([210, 0]), np.array([210 + 3]), True, 1)
    back_up(table, names, names[:3] + np.array([2, 1, 2]), True, 1)
    first, second = table[find(table, 100)], table[find(table, 210)]
    assert second["values"] == pytest.approx([0, 0.95, 0, 1, 0])
    assert first["values"][2] == pytest.approx(0.95 * (0.8 * 0.95 + 0.2 * 1))
    assert first["tries"].tolist() == [0, 0, 1, 0, 0]


def test_a_full_table_forgets_its_stalest_state():
    table = empty_table(2)
    for now, name in enumerate([11, 22, 11, 33], 1):
        claim(table, name, now)
    assert [find(table, name) >= 0 for name in (11, 22, 33)] == [True, False, True]


def test_the_table_never_outgrows_its_limit():
    assert empty_table(10**12).nbytes == 64 * MOST_ENTRIES


@pytest.mark.parametrize("team", PAPERS_TEAMS)
def test_it_comes_to_believe_in_the_true_team(team):
    beliefs = last_beliefs(Classic(size=12, steps=10, team=(team,)), QUICK, runs=6)
    assert np.mean([belief[team] for belief in beliefs]) > 0.85


def test_a_revealed_team_is_its_only_model():
    team = "greedy+greedy+destinations+teammate-aware"
    scenario = Classic(steps=3, team=(team,), reveal_team=True)
    assert last_beliefs(scenario, QUICK, runs=1) == [{team: 1}]


def test_batching_changes_no_score():
    scenario = Classic(size=(6, 4), noise=0.1, mixed=True)
    assert (
        play_inline(scenario, QUICK, 8, 1).tolist() == play_inline(scenario, QUICK, 8, 4).tolist()
    )


def test_more_rollouts_leave_less_regret():
    scenario = Classic(size=4, team=("greedy",))
    few, many = (measure_regret(scenario, f"mcts:rollouts={n}", 40, "dev") for n in (5, 1000))
    assert many.regret < 0.4 < few.regret


def test_a_users_model_takes_part_in_the_belief(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(
        "from pursuit.agents.classic.teammates import teammate_aware\n"
        "def aware(arena, state, seat, out):\n"
        "    teammate_aware(arena, state, seat, out)\n"
    )
    agent = partial(QUICK, models=f"greedy+{file}:aware")
    beliefs = last_beliefs(Classic(size=12, steps=10, team=("teammate-aware",)), agent, runs=3)
    assert [belief[f"{file}:aware"] for belief in beliefs] == [1, 1, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def model(arena, state, seat, out):\n    out[4] = 1\n", "all five chances"),
        ("def other(): pass\n", "no attribute 'model'"),
        ("def model(:\n", "syntax"),
    ],
)
def test_a_broken_model_is_named_with_its_fault(tmp_path, text, message):
    (tmp_path / "broken.py").write_text(text)
    with pytest.raises(PursuitError, match=f"(?s)broken.py:model.*{message}"):
        evaluate("classic", f"mcts:models={tmp_path}/broken.py:model", runs=1)


@pytest.mark.parametrize("option", ["rollouts=0", "belief=hunch", "models=gredy"])
def test_a_bad_option_is_refused(option):
    with pytest.raises(PursuitError, match=option.partition("=")[2]):
        evaluate("classic", f"mcts:{option}", runs=1)
