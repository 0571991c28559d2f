import numpy as np
import pytest

from pursuit.agents.baselines import Deaf, Member, Mute
from pursuit.agents.herding.member import believe, member_moves, mind_of, post, stands_back
from pursuit.agents.herding.routes import POLICIES
from pursuit.agents.herding.specialist import Specialist
from pursuit.protocols.errors import PursuitError
from pursuit.world.board import board_of
from pursuit.world.motion import prey_policies, slipping
from pursuit.world.physics import blocked_sides
from pursuit.world.scenario import Herding
from pursuit.world.speech import NOTHING, OFF_AIR
from support.herding import scores
from support.vectors import reference_vectors


def vector_states():
    for line in reference_vectors("herding"):
        rules = Herding(
            size=line["size"],
            noise=line["noise"],
            message_noise=line["message_noise"],
            sight=None if line["condition"] == "FO" else 2,
        ).rules
        yield line, rules, np.array([*map(rules.grid.number, [*line["predators"], line["prey"]])])


def alone(seat):
    return np.where(np.arange(4) == seat, NOTHING, OFF_AIR)


def test_members_match_the_reference_vectors():
    for line, rules, state in vector_states():
        mind, number = mind_of(rules), rules.grid.number
        heard = [NOTHING if cell is None else number(cell) for cell in line.get("reports", ())]
        for seat, role in enumerate(line["roles"]):
            reports = np.array(heard) if heard else alone(seat)
            moves = member_moves(mind, state, seat, number(line["capture"]), role, reports)
            assert POLICIES[moves] == pytest.approx(line["policy"][seat], abs=1e-6), line


def test_the_prey_matches_the_reference_vectors():
    for line, rules, state in vector_states():
        sides = blocked_sides(board_of(rules.grid).moved, state)
        policy = prey_policies("fleeing", slipping(rules.noise))[sides]
        assert policy == pytest.approx(line["prey_policy"], abs=1e-6), line


def plain_value_iteration(board, noise, belief, state, seat, capture_cell, role):
    reward, blocked = np.zeros(len(belief)), belief.copy()
    for cell in np.flatnonzero(belief):
        reward[post(board, role, stands_back(board, capture_cell, role, cell), cell)] = belief[cell]
    blocked[[cell for cell in state[:4] if reward[cell] == 0]] = 1
    value, fails = np.zeros(len(belief)), blocked[board.moved]
    for _ in range(500):
        landed = (1 - fails) * value[board.moved] + fails * value[:, None]
        worth = reward[:, None] + 0.95 * landed @ slipping(noise).T
        value = worth.max(axis=1)
    return worth[state[seat]] >= value[state[seat]] - 1e-5


@pytest.mark.parametrize(
    ("size", "noise"), [(5, 0.0), ((5, 8), 0.2), ((9, 6), 0.7), (6, 1.0), ((32, 11), 0.1)]
)
def test_members_agree_with_plain_value_iteration_on_any_grid(size, noise):
    rules = Herding(size=size, noise=noise, sight=3).rules
    mind, area, random = mind_of(rules), rules.grid.area, np.random.default_rng(0)
    for _ in range(25):
        state = random.choice(min(area, 64), 5, replace=False)
        seat, role, capture_cell = map(int, random.integers([4, 4, area]))
        moves = member_moves(mind, state, seat, capture_cell, role, alone(seat))
        sight = mind.in_sight[state[seat]]
        belief = np.eye(area)[state[4]] if sight[state[4]] else ~sight / (~sight).sum()
        best = plain_value_iteration(mind.board, noise, belief, state, seat, capture_cell, role)
        assert (POLICIES[moves] > 0).tolist() == best.tolist()


def belief_after(reports):
    """With predators on (0, 0), (0, 3), (3, 0) and (4, 4)."""
    mind = mind_of(Herding().rules)
    believe(mind, np.array([0, 3, 21, 32]), np.array(reports))
    return mind.belief


def test_a_silent_seat_rules_out_its_sight_but_one_off_the_air_does_not():
    assert belief_after([NOTHING, OFF_AIR, OFF_AIR, OFF_AIR])[33] == pytest.approx(1 / 36)
    assert belief_after([NOTHING, OFF_AIR, OFF_AIR, NOTHING])[33] == 0


def test_a_report_far_beyond_its_speakers_sight_is_left_out():
    ignored = belief_after([NOTHING, OFF_AIR, OFF_AIR, OFF_AIR])
    assert belief_after([NOTHING, OFF_AIR, OFF_AIR, 7]).tolist() == ignored.tolist()


def test_reports_that_contradict_each_other_leave_the_whole_grid_possible():
    assert belief_after([1, OFF_AIR, OFF_AIR, 33]) == pytest.approx(np.full(49, 1 / 49))


def test_scores_depend_on_neither_the_batch_nor_what_was_solved_before():
    scenario = Herding(size=(12, 9), steps=150, noise=0.15)
    first = scores(scenario, Member, 12, member=True)
    assert first.sum() > 0
    assert scores(scenario, Member, 12, member=True, batch=5).tolist() == first.tolist()


@pytest.mark.parametrize(("agent", "published"), [(Member, 5.52), (Mute, 5.15), (Deaf, 2.70)])
def test_teams_score_as_in_the_paper(agent, published):
    assert scores(Herding(), agent, 200, member=True).mean() == pytest.approx(published, abs=0.4)


def test_a_specialist_needs_the_secret():
    with pytest.raises(PursuitError, match="newcomer"):
        scores(Herding(), Specialist, 1)
