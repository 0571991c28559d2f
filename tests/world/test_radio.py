import numpy as np
import pytest

from pursuit import Air, load_scenario
from pursuit.world.draw import draw
from pursuit.world.matches import Matches

RUNS = 2000


def matches_with(**settings):
    scenario = load_scenario("herding", {"seat": 0, **settings})
    return Matches(draw(scenario, "1", np.arange(RUNS)))


def heard_by(player, matches, symbols):
    matches.broadcast(np.repeat(np.array(symbols)[:, None], RUNS, axis=1))
    return matches.observe(player).heard


def test_noise_names_a_neighbouring_cell_and_the_speaker_is_not_told():
    matches = matches_with()
    heard = heard_by(1, matches, [5, 6, Air.NOTHING, Air.OFF])
    grid = matches.rules.grid

    assert (heard[:, 1:] == [6, Air.NOTHING, Air.OFF]).all()
    assert (heard[:, 0] == matches.observe(2).heard[:, 0]).all()
    assert (heard[:, 0] != 5).mean() == pytest.approx(0.2, abs=0.03)
    for secret, state, symbol in zip(matches.drawn.secrets, matches.states, heard[:, 0]):
        speaker = grid.cell(int(state[0]))
        meant, taken = (secret.protocol.meaning(grid, speaker, one) for one in (5, symbol))
        assert grid.distance(meant, taken) == (symbol != 5)


def test_loss_strikes_each_link_on_its_own():
    matches = matches_with(radio_loss=0.3)
    lost = heard_by(1, matches, [Air.NOTHING] * 4) == Air.OFF
    also_lost = matches.observe(2).heard == Air.OFF

    assert lost.mean(axis=0) == pytest.approx([0.3, 0, 0.3, 0.3], abs=0.04)
    assert (lost[:, 0] & also_lost[:, 0]).mean() == pytest.approx(0.09, abs=0.03)


def test_a_seat_out_of_range_is_off_the_air():
    matches = matches_with(radio_range=3)
    grid, pairs = matches.rules.grid, matches.states[:, :2].tolist()
    far = [grid.distance(grid.cell(one), grid.cell(two)) > 3 for one, two in pairs]

    assert (heard_by(1, matches, [Air.NOTHING] * 4)[:, 0] == Air.OFF).tolist() == far


def test_a_delayed_symbol_arrives_that_many_steps_later():
    matches, heard = matches_with(radio_delay=2, message_noise=0), []
    for step in range(4):
        heard.append(heard_by(1, matches, [10 + step] * 4)[0, 0])
        matches.move(np.full((4, RUNS), 4))

    assert heard == [Air.OFF, Air.OFF, 10, 11]
