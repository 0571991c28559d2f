from hypothesis import given
from hypothesis import strategies as st

from pursuit.tournament.fixtures import Label, Series


@given(st.data(), st.integers(1, 4), st.integers(1, 12), st.integers(1, 4))
def test_a_withdrawal_does_not_depend_on_the_order_in_which_runs_finish(
    data, teams, runs, patience
):
    forfeited = data.draw(st.lists(st.booleans(), min_size=teams * runs, max_size=teams * runs))
    series = Series({Label("a", "s", str(team)): None for team in range(teams)}, runs, patience)

    for place in data.draw(st.permutations(range(teams * runs))):
        if forfeited[place]:
            series.note_forfeit(place % teams, place // teams)

    streak = "".join("x" if lost else "." for lost in forfeited).find("x" * patience)
    played = teams * runs if streak < 0 else streak + patience
    assert series.withdrawn == teams * runs - played
    assert [series.limit(team) for team in range(teams)] == [
        len(range(team, played, teams)) for team in range(teams)
    ]
