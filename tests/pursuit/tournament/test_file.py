import pytest

from pursuit import PursuitError
from pursuit.tournament import run_tournament
from support.tournament import CHASER, hold


def test_files_work_as_windows_saves_them_with_accents_and_spaces(tmp_path):
    folder = tmp_path / "Année [2] été"
    (folder / "copies d'élèves").mkdir(parents=True)
    files = {
        "tournoi.toml": """title = "Épreuve n° 1"
scenario = "scénario 1.toml"
runs = 2
replays = false
agents = ["copies d'élèves/*.py"]
""",
        "scénario 1.toml": 'extends = "classic"\nsteps = 30\nteam = "greedy"\n',
        "copies d'élèves/Zoë Ñ.py": CHASER,
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8-sig", newline="\r\n")

    results = run_tournament(folder / "tournoi.toml", folder / "résultats ?#%", workers=1)

    [standing] = results.standings
    assert (results.title, standing.agent) == ("Épreuve n° 1", "copies d'élèves/Zoë Ñ.py")
    assert (standing.record.forfeits, results.scenarios["scénario 1"]["steps"]) == (0, 30)
    assert (folder / "résultats ?#%/standings.csv").read_bytes().startswith(b"\xef\xbb\xbfrank,")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"rnus": 5}, "unknown key 'rnus'. Did you mean 'runs'"),
        ({"agents": None, "agent": ["greedy"]}, "Did you mean 'agents'"),
        ({"team": ["greedy"]}, "Did you mean 'teams'"),
        ({"agents": [{"agent": "greedy", "nmae": "x"}]}, "'nmae'. Did you mean 'name'"),
        ({"scenarios": [{"wieght": 2}]}, "'wieght'. Did you mean 'weight'"),
        ({"sandbox": {"memory": 64}}, "Did you mean 'memory_mb'"),
        ({"settings": {"stpes": 5}}, "'stpes'. Did you mean 'steps'"),
        ({"deadline": 0.1}, "'deadline' is a setting of the scenario: put it in `settings`"),
        ({"settings": {"seed": 1}}, "'seed' is inside `settings`: move it above"),
        ({"scenarios": [{"runs": 1}]}, "'runs' is inside `scenarios`"),
        ({"scenarios": ["herding", "classic"], "settings": None}, "cannot be averaged"),
        ({"teams": ["classic-heldout-v1"]}, "Did you mean 'classic-held-out-v1'"),
        ({"format": "dropin"}, "Did you mean 'drop-in'"),
        ({"format": "drop-in"}, "has no `teams`"),
        ({"runs": 0}, "`runs`"),
        ({"runs": 10**9}, "10000000"),
        ({"agents": None}, "missing required field `agents`"),
        ({"scenarios": [{"name": "a"}, {"scenario": "herding"}]}, "cannot be averaged"),
        ({"scenarios": [{}, {}]}, "two scenarios are called 'classic'"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, keys, message):
    with pytest.raises(PursuitError, match=message):
        hold(tmp_path, **{"agents": ["greedy"]} | keys)
