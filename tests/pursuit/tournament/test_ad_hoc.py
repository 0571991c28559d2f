import numpy as np
import pytest
from scipy import stats

from pursuit import PursuitError, evaluate, load_scenario
from support.tournament import CHASER, CRASHER, FLAKY, WANDERER, by_name, hold, rows

SECRET_KEEPER = """
class Member:
    def start(self, briefing):
        assert briefing.secret, "briefed as a newcomer"

    def act(self, seen):
        return 4
"""
NEWCOMER = SECRET_KEEPER.replace("assert briefing", "assert not briefing")


def scores_of(folder, agent):
    return [int(row["score"]) for row in rows(folder / "runs.csv") if row["agent"] == agent]


def test_with_one_team_the_runs_are_those_of_evaluate(tmp_path):
    results = hold(tmp_path, {"mine.py": CHASER}, agents=["mine.py"], teams=["greedy"])

    scenario = load_scenario("classic", {"steps": 40, "team": "greedy"})
    [expected] = evaluate(scenario, str(tmp_path / "mine.py"), 12, "dev").results
    assert scores_of(tmp_path / "out", "mine.py") == expected.scores
    mean = results.standings[0].mean
    interval = stats.ttest_1samp(expected.scores, 0).confidence_interval()
    assert (mean.value, mean.low, mean.high) == pytest.approx((expected.mean, *interval))


def test_every_entrant_meets_the_same_draws_and_equal_means_share_a_rank(tmp_path):
    files = {"ann.py": WANDERER, "bob.py": WANDERER}
    results = hold(tmp_path, files, agents=["*.py", "teammate-aware"])

    assert scores_of(tmp_path / "out", "ann.py") == scores_of(tmp_path / "out", "bob.py")
    assert [(one.agent, one.rank.place, one.rank.best) for one in results.standings] == [
        ("teammate-aware", 1, 1),
        ("ann.py", 2, 2),
        ("bob.py", 2, 2),
    ]


def test_no_two_teams_share_a_draw_that_an_agent_could_remember(tmp_path):
    spy = f"""
class Spy:
    def start(self, briefing):
        print(briefing.seed, file=open({str(tmp_path / "seeds")!r}, "a"))

    def act(self, seen):
        return 4
"""
    hold(tmp_path, {"spy.py": spy}, agents=["spy.py"])

    assert len(set((tmp_path / "seeds").read_text().split())) == 24


def test_scenarios_count_by_their_weights_and_teams_equally_within_each(tmp_path):
    scenarios = [
        {"name": "small", "weight": 3},
        {"name": "wide", "settings": {"size": 7}, "teams": ["destinations"]},
    ]
    results = hold(tmp_path, agents=["greedy"], scenarios=scenarios)

    assert [(team.scenario, team.name, team.weight) for team in results.teams] == [
        ("small", "greedy", 0.375),
        ("small", "teammate-aware", 0.375),
        ("wide", "destinations", 0.25),
    ]
    [standing] = results.standings
    means = np.reshape(scores_of(tmp_path / "out", "greedy"), (3, 12)).mean(axis=1)
    assert standing.by_team == pytest.approx(means)
    assert standing.mean.value == pytest.approx(means @ [0.375, 0.375, 0.25])
    assert standing.worst_team == (results.teams[means.argmax()].name, pytest.approx(means.max()))


@pytest.mark.parametrize("s_min", [10, -10])
def test_a_team_below_s_min_is_left_out_on_the_evidence_of_other_seeds(tmp_path, s_min):
    teams = ["teammate-aware", "greedy-probabilistic"]
    results = hold(tmp_path, agents=["greedy"], teams=teams, s_min=s_min, runs=200)

    [kept], [excluded] = results.teams, results.excluded
    assert (kept.name, kept.weight, excluded.name) == (teams[0], 1, teams[1])
    assert kept.pilot < 10 < excluded.pilot
    assert kept.pilot != kept.intact


def test_an_s_min_that_no_team_reaches_is_an_error_that_gives_their_scores(tmp_path):
    with pytest.raises(PursuitError, match=r"no team reaches s_min = 2 in classic: greedy \d"):
        hold(tmp_path, agents=["greedy"], s_min=2)


def test_member_is_the_intact_team_and_a_tiny_denominator_is_flagged(tmp_path):
    def ratio(scenario, steps):
        keys = {"scenario": scenario, "teams": None, "settings": {"steps": steps}, "runs": 40}
        results = hold(tmp_path, agents=["member"], **keys)
        assert results.standings[0].mean == results.intact
        return results.standings[0].of_intact

    sound, tiny = ratio("herding-full", 100), ratio("herding-full", 20)
    assert (sound.value, sound.unreliable, tiny.value, tiny.unreliable) == (1, False, 1, True)
    assert float(rows(tmp_path / "out/standings.csv")[0]["mean"]) > 0
    assert "1.00*" in (tmp_path / "out/report.html").read_text()


@pytest.mark.slow
def test_scores_are_set_against_the_exact_best_response_where_it_is_known(tmp_path):
    known = hold(tmp_path, agents="greedy", teams="greedy", settings={})
    partly = hold(tmp_path, agents=["greedy"], teams=["fickle", "greedy"], settings={})
    too_large = hold(tmp_path, agents=["greedy"], teams=["greedy"], settings={"size": 7})

    [standing] = known.standings
    assert known.best_response == pytest.approx(5.214, abs=0.001)
    assert standing.of_best_response.value == pytest.approx(standing.mean.value / 5.214, rel=1e-3)
    [standing] = partly.standings
    assert standing.of_best_response.value == pytest.approx(standing.by_team[1] / 5.214, rel=1e-3)
    assert (
        partly.best_response
        is too_large.best_response
        is too_large.standings[0].of_best_response
        is None
    )


def test_an_external_team_gets_the_secret_and_the_entrant_does_not(tmp_path):
    files = {"team.py": SECRET_KEEPER, "mine.py": NEWCOMER}
    teams = ["specialist", {"name": "ours", "agent": "team.py"}]
    keys = {"scenario": "herding", "settings": {"steps": 3}, "runs": 3}
    results = hold(tmp_path, files, agents=["mine.py"], teams=teams, **keys)

    assert [team.name for team in results.teams] == ["specialist", "ours"]
    assert results.standings[0].record.incidents == []


@pytest.mark.slow
def test_a_run_that_a_teammate_spoils_is_played_again_and_blamed_on_nobody(tmp_path):
    once = CHASER.replace(
        "        grid,",
        f"""        if (flag := __import__("pathlib").Path({str(tmp_path / "flag")!r})).exists():
            flag.unlink()
            raise RuntimeError("just this once")
        grid,""",
    )
    keys = {"agents": ["greedy"], "teams": ["team.py"], "runs": 1}
    hold(tmp_path, {"team.py": once}, **keys | {"agents": ["random"]})
    (tmp_path / "flag").touch()
    spoilt = hold(tmp_path, **keys)

    assert not (tmp_path / "flag").exists()
    assert spoilt.standings == hold(tmp_path, out="calm", **keys).standings


def test_a_team_that_keeps_failing_stops_the_tournament_and_is_named(tmp_path):
    with pytest.raises(PursuitError, match=r"(?s)team team.py keeps failing.*no idea"):
        hold(tmp_path, {"team.py": CRASHER}, agents=["greedy"], teams=["team.py"])


def test_forfeits_count_against_an_entrant_and_are_never_dropped(tmp_path):
    results = hold(tmp_path, {"flaky.py": FLAKY}, agents=["flaky.py"], withdraw_after=0)

    runs, [standing] = rows(tmp_path / "out/runs.csv"), results.standings
    forfeited = [row["score"] for row in runs if row["status"] == "forfeit"]
    assert len(runs) == standing.record.runs == 24
    assert forfeited == ["40"] * standing.record.forfeits != []
    assert standing.mean.value == pytest.approx(np.mean([int(row["score"]) for row in runs]))


def test_an_entrant_that_keeps_forfeiting_is_withdrawn_and_plays_no_more(tmp_path):
    results = hold(tmp_path, {"bad.py": CRASHER}, agents=["bad.py"], runs=500, withdraw_after=3)

    standing = by_name(results)["bad.py"]
    assert (standing.record.forfeits, standing.record.withdrawn) == (1000, 997)
    assert standing.mean.value == 40
    assert results.played <= 1000 + 24  # the intact teams', and a handful of its own
    [incident] = standing.record.incidents
    assert 'File "bad.py", line 4' in incident.example.detail


@pytest.mark.slow
def test_the_two_predator_games_have_tournaments_too(tmp_path):
    keys = {"scenario": "leading", "teams": None, "settings": {"payoffs": "paper"}, "replays": True}
    results = hold(tmp_path, agents=["random", "optimal"], **keys)

    assert results.standings[0].agent == "optimal"
    assert results.intact is None
