import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest

from pursuit import PursuitError
from pursuit.tournament import pool, replay
from pursuit.tournament.fixtures import Fixture
from pursuit.tournament.playing import troupe
from pursuit.tournament.store import writing
from support.tournament import CHASER, WANDERER, by_name, hold, outputs, rows


def test_only_new_and_changed_entrants_play_and_nobody_elses_score_moves(tmp_path):
    files = {"ann.py": "from tactics import *", "tactics.py": CHASER, "bob.py": WANDERER}
    first = hold(tmp_path, files, agents=["ann.py", "bob.py"])
    again = hold(tmp_path, agents=["bob.py", "ann.py"])
    joined = hold(tmp_path, agents=["greedy", "ann.py", "bob.py"])
    mended = hold(tmp_path, {"tactics.py": WANDERER}, agents=["greedy", "ann.py", "bob.py"])

    assert [one.played for one in (first, again, joined, mended)] == [72, 0, 24, 24]
    for name in "ann.py", "bob.py":
        assert by_name(joined)[name].mean == by_name(first)[name].mean
    assert by_name(mended)["ann.py"].by_team == by_name(first)["bob.py"].by_team


def test_more_runs_or_teams_play_only_what_is_new_and_equal_a_fresh_tournament(tmp_path):
    teams = ["greedy", "teammate-aware", "destinations"]
    hold(tmp_path, agents=["random"], runs=5)

    assert hold(tmp_path, agents=["random"], runs=8, teams=teams).played == 2 * (24 - 10)
    hold(tmp_path, agents=["random"], runs=8, teams=teams, out="fresh")
    assert outputs(tmp_path / "out") == outputs(tmp_path / "fresh")


@pytest.mark.parametrize("change", [{"settings": {"steps": 40, "noise": 0.3}}, {"seed": "dev2"}])
def test_a_changed_scenario_or_seed_is_never_mixed_with_old_results(tmp_path, change, caplog):
    hold(tmp_path, agents=["random"])

    assert hold(tmp_path, agents=["random"], **change).played == 48
    assert "Not used: 48 stored runs" in caplog.text
    hold(tmp_path, agents=["random"], out="fresh", **change)
    assert outputs(tmp_path / "out") == outputs(tmp_path / "fresh")


def test_results_of_other_rules_are_neither_used_nor_replayed(tmp_path, monkeypatch):
    hold(tmp_path, agents=["random"])
    old_run = rows(tmp_path / "out/runs.csv")[0]["id"]
    monkeypatch.setattr(troupe, "RULES_VERSION", 99)
    monkeypatch.setattr(pool, "Fixture", partial(Fixture, rules_version=99))

    assert hold(tmp_path, agents=["random"]).played == 48
    with pytest.raises(PursuitError, match="has version 99"):
        replay(tmp_path / "out", old_run)


def test_a_drawn_seed_is_kept_for_resuming_and_differs_between_folders(tmp_path):
    hold(tmp_path, agents=["random"], seed=None)

    assert hold(tmp_path, agents=["random"], seed=None).played == 0
    hold(tmp_path, agents=["random"], seed=None, out="other")
    assert rows(tmp_path / "out/runs.csv") != rows(tmp_path / "other/runs.csv")


def test_a_second_tournament_in_the_folder_is_refused(tmp_path):
    with writing(tmp_path / "out"), pytest.raises(PursuitError, match="another tournament"):
        hold(tmp_path, agents=["random"])

    assert hold(tmp_path, agents=["random"]).played == 48


def test_storing_a_run_twice_keeps_the_first(tmp_path):
    hold(tmp_path, agents=["random"])
    run = rows(tmp_path / "out/runs.csv")[0]
    with writing(tmp_path / "out") as store:
        fixture = store.find(run["id"]).fixture
        outcome = troupe.play_parcel(fixture, {}, None, range(1), 0).outcome
        store.add(fixture, replace(outcome, scores=outcome.scores + 1))

        assert store.find(run["id"]).score == int(run["score"])


@pytest.mark.parametrize(
    ("damage", "message"),
    [("PRAGMA user_version = 99", "has format 99"), ("PRAGMA application_id = 1", "another prog")],
)
def test_a_database_of_another_format_is_refused_and_left_alone(tmp_path, damage, message):
    hold(tmp_path, agents=["random"])
    with closing(sqlite3.connect(path := tmp_path / "out/results.sqlite")) as database:
        database.execute(damage)
    before = path.read_bytes()

    with pytest.raises(PursuitError, match=message):
        hold(tmp_path, agents=["greedy"])
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_refused(tmp_path):
    with pytest.raises(PursuitError, match="damaged, or not a tournament's results"):
        hold(tmp_path, {"out/results.sqlite": "my thesis " * 100}, agents=["random"])
