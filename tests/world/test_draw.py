from collections import Counter

import numpy as np

from pursuit import load_scenario
from pursuit.world.draw import draw


def drawn(scenario="herding", runs=400, **settings):
    return draw(load_scenario(scenario, settings), "1", np.arange(runs))


def test_the_secret_is_any_of_a_thousand_distinct_candidates():
    runs = drawn()
    places = Counter()
    for secret, lists in zip(runs.secrets, runs.candidates):
        assert [len(set(x)) for x in (lists.capture_cells, lists.roles, lists.protocols)] == [
            10
        ] * 3
        assert len({protocol.vocabulary for protocol in lists.protocols}) == 5
        places["task", lists.capture_cells.index(secret.capture_cell)] += 1
        places["roles", lists.roles.index(secret.roles)] += 1
        places["protocol", lists.protocols.index(secret.protocol)] += 1

    assert len(places) == 30
    assert 20 < min(places.values()) <= max(places.values()) < 65


def test_wrong_lists_hold_no_part_of_the_same_secret():
    wrong = drawn(candidates="wrong")

    assert wrong.secrets == drawn().secrets == drawn(candidates="none").secrets
    for secret, lists in zip(wrong.secrets, wrong.candidates):
        assert secret.capture_cell not in lists.capture_cells
        assert secret.roles not in lists.roles
        assert secret.protocol not in lists.protocols


def test_a_change_redraws_only_the_parts_that_it_names():
    before = drawn(change_at=100, change="task")
    pairs = list(zip(before.secrets, before.changed().secrets))

    assert all((old.roles, old.protocol) == (new.roles, new.protocol) for old, new in pairs)
    assert 330 < sum(old.capture_cell != new.capture_cell for old, new in pairs) < 390


def test_the_seat_under_test_is_drawn_unless_it_is_set():
    assert np.bincount(drawn().seats[0]).min() > 70
    assert set(drawn(seat=2).seats[0]) == {2}
    assert (np.sort(drawn().seats, axis=0) == np.arange(4)[:, None]).all()


def test_teams_are_uniform_mixed_or_spelt_out():
    def teams(**settings):
        return {tuple(team) for team in drawn("classic", **settings).teams.tolist()}

    assert teams() == {(kind,) * 4 for kind in range(4)}
    assert len(teams(mixed=True)) > 150
    assert teams(team="greedy+destinations+destinations+greedy") == {(0, 1, 1, 0)}
