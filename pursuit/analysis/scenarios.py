"""Where a scenario lies on the three axes. Each function returns named rows of measures."""

from collections.abc import Callable, Sequence

from msgspec import structs

from pursuit.agents.catalogue import check_teammate
from pursuit.agents.suites import SUITES, expand_teams
from pursuit.analysis.domain import measure
from pursuit.analysis.measures import SAMPLES, Estimate, Measures
from pursuit.analysis.repeated import leading_domain, teaching_domain
from pursuit.analysis.teams import KNOWN, reward_k, team_k, team_reactivity, trans_k
from pursuit.protocols.errors import PursuitError
from pursuit.repeated import terms_of
from pursuit.scenarios import load_scenario
from pursuit.world.repeated import Repeated
from pursuit.world.scenario import Classic, Herding, Scenario, TeamScenario


def analyze(
    scenario: Scenario | str,
    *,
    models: Sequence[str] = (),
    samples: int = SAMPLES,
    seed: str = "0",
    progress: Callable[[str], None] = lambda line: None,
) -> dict[str, Measures]:
    """A row for each team, then "all" if there are several. `samples` is the states for each.

    `models` are the teams or suites that the agent expects: by default, those of the game's paper.
    """
    scenario = load_scenario(scenario)
    if isinstance(scenario, Repeated):
        if models:
            raise PursuitError(f"the teammate in {scenario.rules.game} is known: give no models")
        return {scenario.rules.game: _repeated(scenario, samples, seed)}
    assert isinstance(scenario, TeamScenario)
    models, teams = _models(scenario, models), scenario.team
    pools = {"mixed": teams} if scenario.mixed else {team: (team,) for team in teams}
    trans, reward = trans_k(scenario, samples, seed), reward_k(scenario, samples, seed)
    known, reactive = {}, {}
    for name, pool in pools.items():
        progress(f"measuring {name}")
        alone, own_seed = structs.replace(scenario, team=pool), f"{seed}/{name}"
        known[name] = team_k(alone, models, samples, own_seed)
        reactive[name] = team_reactivity(alone, samples, own_seed)
    if len(pools) > 1:
        shares = [teams.count(name) for name in pools]
        for column in known, reactive:
            column["all"] = Estimate.pooled(list(column.values()), shares)
    return {
        name: Measures(team_k=known[name], trans_k=trans, reward_k=reward, reactivity=reactivity)
        for name, reactivity in reactive.items()
    }


def analyze_suites(
    scenario: Scenario | str,
    *,
    models: Sequence[str] = (),
    samples: int = SAMPLES,
    seed: str = "0",
) -> dict[str, Measures]:
    """TeamK for each suite of the scenario's game, in place of the scenario's own teams."""
    scenario = load_scenario(scenario)
    if not isinstance(scenario, TeamScenario):
        raise PursuitError(f"{scenario.rules.game} has no suites: try classic or herding")
    models, rows = _models(scenario, models), {}
    for name, suite in SUITES.items():
        if suite.game == scenario.rules.game:
            parts = [
                team_k(structs.replace(scenario, team=(team,)), models, samples, f"{seed}/{team}")
                for team in suite.teams
            ]
            rows[name] = Measures(team_k=Estimate.pooled(parts))
    return rows


def _models(scenario: TeamScenario, named: Sequence[str]) -> tuple[str, ...]:
    papers = Herding().team if isinstance(scenario, Herding) else Classic().team
    models = expand_teams(named) or papers
    for name in models:
        check_teammate(name, scenario.rules.game)
    return models


def _repeated(scenario: Repeated, samples: int, seed: str) -> Measures:
    """The agent is told the teammate and the rules, so only the reactivity needs working out."""
    terms = terms_of(scenario)
    if terms.novice:
        found = measure(teaching_domain(terms.novice, range(0, 2 * terms.rounds, 2)), samples, seed)
    else:
        assert terms.follower
        found = measure(leading_domain(terms.follower), samples, seed)
    return structs.replace(found, team_k=KNOWN, trans_k=KNOWN, reward_k=KNOWN)
