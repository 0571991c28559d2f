import numpy as np
import pytest

from pursuit import PursuitError, read_recording
from pursuit.tournament import replay
from pursuit.tournament.league import balanced_lineups
from pursuit.tournament.statistics import plus_minus
from support.tournament import CRASHER, by_name, hold, rows

LEAGUE = {"format": "drop-in", "teams": None}
ABLE = ["teammate-aware", "greedy", "thrifty", "first-come"]
STILL = "class Still:\n    def act(self, seen):\n        return 4\n"


@pytest.mark.parametrize("count", [5, 8, 9, 13, 40])
def test_everyone_plays_equally_often_and_with_everyone_about_equally(count):
    lineups = balanced_lineups(count, 6, "dev")
    playing = (lineups[:, :, None] == np.arange(count)).sum(axis=1)
    together = (playing.T @ playing)[np.triu_indices(count, 1)]

    assert playing.max() == 1
    assert len(set(playing.sum(axis=0))) == 1
    assert together.std() < 1.3
    assert np.linalg.matrix_rank(playing) == count


def test_contributions_are_exact_when_a_team_is_the_sum_of_its_parts():
    skills, lineups = np.arange(12.0) ** 2, balanced_lineups(12, 3, "dev")
    found = plus_minus(lineups, skills[lineups].sum(axis=1), np.zeros(len(lineups)), None)

    assert found.means == pytest.approx(skills - skills.mean())


@pytest.mark.slow
def test_a_league_finds_who_holds_teams_back_and_leaves_out_who_cannot_play(tmp_path):
    files = {"still.py": STILL, "bad.py": CRASHER}
    results = hold(tmp_path, files, agents=[*ABLE, "*.py"], runs=40, withdraw_after=2, **LEAGUE)

    *_, still, bad = results.standings
    assert (still.agent, still.rank.best, still.rank.worst) == ("still.py", 5, 5)
    assert still.contribution.low > 0  # more steps
    assert (bad.agent, bad.rank.place, bad.contribution) == ("bad.py", 6, None)
    assert {one.record.runs for one in results.standings[:-1]} == {4 * 40}
    assert {one.record.forfeits for one in results.standings[:-1]} == {0}
    run = next(row for row in rows(tmp_path / "out/runs.csv") if "still.py" in row["agent"])
    assert not replay(tmp_path / "out", run["id"]).differs


def test_a_forfeit_in_a_mixed_team_is_charged_to_whoever_made_it(tmp_path):
    seated = STILL.replace("return 4", "return 4 // bool(seen.seat)")
    results = hold(tmp_path, {"z.py": seated}, agents=[*ABLE, "z.py"], **LEAGUE)

    assert {name for name, one in by_name(results).items() if one.record.forfeits} == {"z.py"}


@pytest.mark.slow
def test_a_herding_league_tells_its_players_the_secret(tmp_path):
    agents = ["specialist", "hesitant", "direct", "stepwise", "told.py"]
    told = STILL + "    def start(self, briefing):\n        assert briefing.secret\n"
    keys = {"scenario": "herding-full", "settings": {"steps": 3}, "runs": 2}
    results = hold(tmp_path, {"told.py": told}, agents=agents, **keys, **LEAGUE)

    assert by_name(results)["told.py"].record.incidents == []


def test_a_leagues_replay_names_each_player_and_shows_who_had_the_secret(tmp_path):
    agents = [*ABLE, {"name": "A + B", "agent": "still.py"}]
    hold(tmp_path, {"still.py": STILL}, agents=agents, runs=1, member=True, **LEAGUE)
    run = next(row for row in rows(tmp_path / "out/runs.csv") if "A+B" in row["agent"])
    replay(tmp_path / "out", run["id"], tmp_path / "run.record")

    header = read_recording(tmp_path / "run.record").header
    assert set(header.agents) - set(ABLE) == {"A+B"}
    assert header.members == [True] * 4


def test_four_entrants_are_too_few_for_a_league(tmp_path):
    with pytest.raises(PursuitError, match="fewer than 5 entrants"):
        hold(tmp_path, agents=ABLE, **LEAGUE)
