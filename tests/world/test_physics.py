from collections import Counter

import numpy as np
import pytest

from pursuit.protocols.grid import Grid, Move
from pursuit.world.chance import run_keys
from pursuit.world.physics import ANYWHERE, advance, captured, physics_of, scatter
from support.classic import random_states, rules_of, state_of

RIGHT, LEFT, UP, DOWN, STAY = Move
GRID = Grid(9, 9)
KEYS = run_keys("dev", "physics", np.arange(6000))
CLASSIC = rules_of(9)
HERDING = rules_of(9, game="herding", prey="fleeing")
APART = [(0, 0), (0, 3), (0, 6), (3, 0)]


def outcomes(rules, cells, moves):
    """[trial, mover] -> cell after one step."""
    physics = physics_of(rules)
    states = np.tile(state_of(rules.grid, *cells), (len(KEYS), 1))
    for state, key in zip(states, KEYS):
        advance(physics, state, np.array(moves), key)
    return states


def move_shares(after, start):
    return [np.mean(after == GRID.number(GRID.moved(start, move))) for move in Move]


def about(shares):
    return pytest.approx(shares, abs=0.025)


@pytest.mark.parametrize("rules", [CLASSIC, HERDING])
def test_a_free_move_succeeds_and_wraps_round_the_edge(rules):
    after = outcomes(rules, [*APART, (5, 5)], [LEFT, UP, STAY, DOWN])
    assert (after[:, :4] == state_of(GRID, (8, 0), (0, 4), (0, 6), (3, 8))).all()


@pytest.mark.parametrize("rules", [CLASSIC, HERDING])
def test_a_swap_always_fails(rules):
    cells = [(0, 0), (1, 0), (0, 6), (3, 3)]
    after = outcomes(rules, [*cells, (6, 6)], [RIGHT, LEFT, STAY, STAY])
    assert (after[:, :4] == state_of(GRID, *cells)).all()


@pytest.mark.parametrize("rules", [CLASSIC, HERDING])
def test_following_works_only_if_all_those_ahead_moved_first(rules):
    after = outcomes(rules, [(3, 0), (2, 0), (1, 0), (0, 0), (5, 5)], [RIGHT] * 4)
    moved = after[:, :4] != state_of(GRID, (3, 0), (2, 0), (1, 0), (0, 0))
    assert moved.mean(axis=0) == about([1, 1 / 2, 1 / 6, 1 / 24])


@pytest.mark.parametrize("rules", [CLASSIC, HERDING])
def test_every_seat_has_the_same_chance_of_a_contested_cell(rules):
    after = outcomes(rules, [*GRID.neighbours((1, 1)), (6, 6)], [LEFT, RIGHT, DOWN, UP])
    won = after[:, :4] == GRID.number((1, 1))
    assert (won.sum(axis=1) == 1).all()
    assert won.mean(axis=0) == about([0.25] * 4)


@pytest.mark.parametrize(("rules", "chance"), [(CLASSIC, 0.6 / 2), (HERDING, 0)])
def test_a_predator_gets_the_preys_cell_only_if_the_prey_left_first(rules, chance):
    after = outcomes(rules, [(4, 5), *APART[1:], (5, 5)], [RIGHT, STAY, STAY, STAY])
    assert np.mean(after[:, 0] == GRID.number((5, 5))) == pytest.approx(chance, rel=0.08)


@pytest.mark.parametrize("game", ["classic", "herding"])
def test_no_two_agents_ever_share_a_cell(game):
    physics = physics_of(rules_of(3, game=game, noise=0.3))
    moves = np.random.default_rng(0).integers(5, size=(2000, 4))
    for state, chosen, key in zip(random_states(Grid(3, 3), 2000), moves, KEYS):
        advance(physics, state, chosen, key)
        assert len(set(state)) == 5


def test_classic_noise_turns_a_move_into_any_of_the_five_and_spares_a_stay():
    after = outcomes(rules_of(9, noise=0.5), [*APART, (5, 5)], [RIGHT, STAY, STAY, STAY])
    assert move_shares(after[:, 0], APART[0]) == about([0.6, 0.1, 0.1, 0.1, 0.1])
    assert move_shares(after[:, 1], APART[1]) == [0, 0, 0, 0, 1]
    assert move_shares(after[:, 4], (5, 5)) == about([0.18, 0.18, 0.18, 0.18, 0.28])


def test_herding_noise_only_veers_a_move_to_the_side():
    rules = rules_of(9, game="herding", prey="fleeing", noise=0.2)
    after = outcomes(rules, [*APART, (5, 5)], [RIGHT, STAY, STAY, STAY])
    assert move_shares(after[:, 0], APART[0]) == about([0.8, 0, 0.1, 0.1, 0])
    assert move_shares(after[:, 1], APART[1]) == [0, 0, 0, 0, 1]


@pytest.mark.parametrize(
    ("game", "prey", "beside", "shares"),
    [
        ("classic", "random", [], [0.2] * 5),
        ("classic", "random", [(4, 5)], [0.2, 0, 0.2, 0.2, 0.4]),
        ("classic", "avoiding", [], [0.125] * 4 + [0.5]),
        ("classic", "avoiding", [(4, 5)], [1, 0, 0, 0, 0]),
        ("classic", "avoiding", [(4, 5), (5, 4)], [0.5, 0, 0.5, 0, 0]),
        ("classic", "avoiding", [(4, 5), (6, 5)], [0, 0, 0.5, 0.5, 0]),
        ("herding", "fleeing", [], [0.25] * 4 + [0]),
        ("herding", "fleeing", [(4, 5), (6, 5), (5, 4)], [0, 0, 1, 0, 0]),
    ],
)
def test_each_prey_moves_by_its_rule(game, prey, beside, shares):
    cells = [*beside, *APART[len(beside) :], (5, 5)]
    after = outcomes(rules_of(9, game=game, prey=prey), cells, [STAY] * 4)
    assert move_shares(after[:, 4], (5, 5)) == about(shares)


def test_a_capture_needs_all_four_sides_even_across_the_edge():
    sides, physics = GRID.neighbours((0, 8)), physics_of(CLASSIC)
    assert captured(physics, state_of(GRID, *sides, (0, 8)), ANYWHERE)
    assert not captured(physics, state_of(GRID, *sides[:3], (1, 7), (0, 8)), ANYWHERE)


def test_a_herding_capture_counts_only_on_the_capture_cell():
    state = state_of(GRID, *GRID.neighbours((2, 2)), (2, 2))
    assert captured(physics_of(HERDING), state, GRID.number((2, 2)))
    assert not captured(physics_of(HERDING), state, GRID.number((2, 3)))


def test_starts_are_distinct_and_uniform():
    physics, states = physics_of(rules_of(3)), np.empty((len(KEYS), 5), np.int64)
    for state, key in zip(states, KEYS):
        scatter(physics, state, key)
    assert np.diff(np.sort(states)).all()
    for cells in states.T:
        assert [n / len(KEYS) for n in Counter(cells).values()] == about([1 / 9] * 9)


def test_withheld_noise_is_not_taken_for_none():
    with pytest.raises(ValueError, match="withhold"):
        physics_of(rules_of(noise=None))
