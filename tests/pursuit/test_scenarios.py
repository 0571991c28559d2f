import numpy as np
import pytest

from pursuit import PursuitError, load_scenario
from pursuit.scenarios import PRESETS, parse_settings, restore_scenario, settings_of


def typed(*assignments, preset="herding"):
    return load_scenario(preset, parse_settings(assignments))


@pytest.mark.parametrize(
    ("assignment", "value"),
    [
        ("size=9", 9),
        ("size=6x9", (6, 9)),
        ("size=[6, 9]", (6, 9)),
        ("noise=0", 0.0),
        ("noise=.1", 0.1),
        ("noise = 0.1", 0.1),
        ("candidates=none", None),
        ("deadline=off", None),
        ("sight=full", None),
        ("messages=false", False),
        ("messages=False", False),
        ("change=task,roles", ("task", "roles")),
    ],
)
def test_settings_read_as_people_type_them(assignment, value):
    assert getattr(typed(assignment), assignment.partition("=")[0].strip()) == value


@pytest.mark.parametrize(
    ("assignment", "complaint"),
    [
        ("nosie=0.1", "'nosie'. Did you mean 'noise'"),
        ("noise=1.5", "noise = 1.5.*<= 1"),
        ("noise=nan", "noise = nan"),
        ("size=4", "size = 4.*>= 5"),
        ("steps=0", "steps = 0.*>= 1$"),
        ("size=100000", "<= 32"),
        ("steps=2000000", "<= 1000000"),
        ("tasks=50", "at most 49"),
        ("team=greedy", "unknown herding team 'greedy'"),
        ("candidates=some", "candidates = 'some'.*listed"),
        ("change_at=200", "change_at must be before"),
        ("noise", "KEY=VALUE"),
    ],
)
def test_a_bad_setting_is_refused_by_name(assignment, complaint):
    with pytest.raises(PursuitError, match=complaint):
        typed(assignment)


def test_a_file_from_windows_extends_a_preset_and_yields_to_set(tmp_path):
    file = tmp_path / "équipe mixte.toml"
    file.write_bytes('\ufeffextends = "classic"  # é\r\nsize = 9\r\nnoise = 0.1\r\n'.encode())

    assert load_scenario(file, {"noise": 0.2}) == typed("size=9", "noise=0.2", preset="classic")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b'extend = "classic"', "Did you mean 'extends'"),
        (b'extends = "clasic"', "Did you mean 'classic'"),
        (b"", "is empty"),
        (b"size = ", "not valid TOML"),
        ("size = 9".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, content, complaint):
    (tmp_path / "mine.toml").write_bytes(content)

    with pytest.raises(PursuitError, match=rf"mine\.toml.*{complaint}"):
        load_scenario(tmp_path / "mine.toml")


@pytest.mark.parametrize("preset", PRESETS)
def test_stored_settings_come_back_whole(preset):
    scenario = typed("size=6x7", preset=preset)

    assert restore_scenario(settings_of(scenario)) == scenario


def test_a_sweep_can_give_numpy_values():
    swept = {"size": np.arange(10)[6], "noise": np.linspace(0, 1, 3)[1]}
    assert load_scenario("classic", swept) == typed("size=6", "noise=0.5", preset="classic")
