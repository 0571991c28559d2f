import pytest

from pursuit.analysis import Estimate
from pursuit.reproduce.classic import reproduce
from pursuit.reproduce.classic_paper import leading, table_1, teaching
from pursuit.reproduce.classic_rows import compared


@pytest.mark.parametrize(
    ("ours", "published", "agrees"),
    [
        (Estimate(1.0, 0.03), Estimate(1.14, 0.04), True),
        (Estimate(1.0, 0.03), Estimate(1.16, 0.04), False),
        (Estimate(0.19753), Estimate(0.198), True),
        (Estimate(0.19740), Estimate(0.198), False),
    ],
)
def test_values_agree_within_three_errors_or_the_printed_rounding(ours, published, agrees):
    assert compared("", ours, published)["agrees"] is agrees


def test_the_two_predator_examples_agree_with_the_paper():
    rows = [row for table in (table_1(), leading(), teaching()) for row in table.rows]

    assert [row["agrees"] for row in rows if row["published"]] == [True] * 11


@pytest.mark.slow
def test_a_small_reproduction_agrees_on_the_teams_and_the_5x5_agent(tmp_path):
    reproduction = reproduce(tmp_path, seed="dev", runs=10, workers=1)
    reproduction.save(tmp_path)
    teams, ad_hoc = (table.rows for table in reproduction.tables[:2])

    assert all(row["agrees"] for row in teams)
    assert all(row["agrees"] for row in ad_hoc if "5x5" in row["quantity"])
    assert len(list(tmp_path.glob("*.csv"))) == 6
