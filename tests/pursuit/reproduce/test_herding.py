import csv
import json
import subprocess
import sys

import pytest
from PIL import Image
from scipy.stats import ttest_ind

from pursuit.evaluation import evaluate
from pursuit.reproduce.herding import CONDITIONS, reproduce
from pursuit.reproduce.herding_runs import play


def pursuit_reproduce(*arguments):
    command = [sys.executable, "-m", "pursuit", "reproduce", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_command_reports_the_runs_that_evaluate_plays_and_draws_the_figures(tmp_path):
    done = pursuit_reproduce(
        "herding", "--runs", 6, "--seed", "dev", "--out", tmp_path, "--workers", 1
    )

    assert done.returncode == 0, done.stderr
    assert all(label in done.stdout for label in CONDITIONS)
    saved = json.loads((tmp_path / "results.json").read_text())
    conditions, t_tests = (table["rows"] for table in saved["tables"])
    team, newcomer = evaluate("herding-full", ["member", "bayes"], 6, "dev").results
    assert [conditions[1][key] for key in ("mean", "stderr")] == pytest.approx(
        [newcomer.mean, newcomer.stderr]
    )
    assert t_tests[1]["p"] == pytest.approx(ttest_ind(team.scores, newcomer.scores).pvalue)
    with (tmp_path / "conditions.csv").open() as file:
        assert [row["condition"] for row in csv.DictReader(file)] == list(CONDITIONS)
    assert [Image.open(tmp_path / name).format for name in saved["figures"]] == ["PNG"] * 4


def test_a_curve_rises_from_nothing_to_the_mean_score_across_batches():
    (curve,) = play([("herding-full", "member")], "dev", 300, workers=1)
    assert curve.mean[0] == 0 < curve.mean[100] < curve.mean[200]
    assert curve.mean[200] == pytest.approx(curve.scores.mean())
    assert curve.stderr[200] == pytest.approx(curve.scores.std(ddof=1) / 300**0.5)


def test_a_file_in_place_of_the_folder_is_refused_before_anything_is_played(tmp_path):
    (tmp_path / "taken").touch()
    done = pursuit_reproduce("herding", "--out", tmp_path / "taken")
    assert done.returncode == 2 and "taken" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.slow
def test_the_conditions_without_a_newcomer_agree_with_the_paper(tmp_path):
    rows = reproduce(tmp_path, seed="dev", runs=300).tables[0].rows
    assert all(abs(row["errors_apart"]) < 3 for row in rows if row["agent"] != "bayes")
