"""The measures of the four-predator games, sampled over uniformly drawn states."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import perm

import numpy as np
from msgspec import structs

from pursuit.agents.classic.teams.parts import SHARINGS
from pursuit.agents.herding.routes import distances
from pursuit.agents.herding.teams.parts import Herder
from pursuit.analysis.cases import Cases, cases_of, chances_of, player_of, states_of
from pursuit.analysis.measures import Estimate, knowledge, reactivity, sampler
from pursuit.analysis.outcomes import MADE, next_states, outcomes
from pursuit.protocols.briefing import Rules
from pursuit.world.batches import Views
from pursuit.world.board import MOVES, STAY, board_of
from pursuit.world.compiled import Bools, Floats, Ints, kernel
from pursuit.world.physics import physics_of
from pursuit.world.scenario import Classic, Herding, TeamScenario

KNOWN = Estimate(1.0)

_BATCH = 25
_WIDE_BATCH = 5000
_NOISES = np.linspace(0, 1, 11).tolist()


def team_k(scenario: TeamScenario, models: Sequence[str], samples: int, seed: str) -> Estimate:
    """The agent expects an equal mixture of `models`, unless the scenario reveals the team."""
    if scenario.reveal_team and isinstance(scenario, Classic):
        return KNOWN

    def known(cases: Cases) -> Floats:
        views = cases.views(cases.rows, cases.states)
        expected = [_expected(cases, teammate, seen, models) for teammate, seen in enumerate(views)]
        truth = cases.choices(cases.rows, cases.states)
        return np.asarray(knowledge(truth, np.stack(expected, axis=1)).mean(axis=1))

    return _mean(known, cases_of(scenario, samples, seed, max(_BATCH, min(samples // 40, 500))))


def _expected(cases: Cases, teammate: int, seen: Views, models: Sequence[str]) -> Floats:
    briefed, scenario = cases.briefings[teammate], cases.drawn.scenario
    weights = np.full((len(cases.rows), len(models)), 1 / len(models))
    if scenario.reveal_team:
        models = scenario.team_names
        weights = np.eye(len(models))[cases.drawn.teams[cases.rows, briefed.seats]]
    expected = np.zeros((len(cases.rows), MOVES))
    for name, weight in zip(models, weights.T):
        model = player_of(name, briefed)
        if isinstance(model, Herder):
            expected += weight[:, None] * _over_secrets(cases, model, seen)
        else:
            expected += weight[:, None] * chances_of(model, seen)
    return expected


def _over_secrets(cases: Cases, model: Herder, seen: Views) -> Floats:
    """A herder's moves, averaged over the capture cells and roles that the newcomer allows for."""
    grid, seats = cases.rules.grid, model.briefings.seats
    cells = np.tile(np.arange(grid.area), (len(seats), 1))
    roles = np.tile(np.arange(STAY), (len(seats), 1))
    if lists := cases.drawn.candidates:
        cells = np.array([list(map(grid.number, one.capture_cells)) for one in lists])
        roles = np.array([one.roles for one in lists])[cases.rows, :, seats]
    expected = np.zeros((len(seats), MOVES))
    for cell, role in product(cells.T.copy(), range(STAY)):
        model.orders = model.orders._replace(capture_cells=cell, roles=np.full(len(seats), role))
        expected += (roles == role).mean(axis=1, keepdims=True) * model.chances(seen)
    return np.asarray(expected / cells.shape[1])


def team_reactivity(scenario: TeamScenario, samples: int, seed: str) -> Estimate:
    return _mean(
        lambda cases: reactivity(_reactions(cases)), cases_of(scenario, samples, seed, _BATCH)
    )


def _reactions(cases: Cases) -> Floats:
    """[case, the agent's action, the teammates' joint action on the step after]"""
    count, slip, seats = len(cases.rows), physics_of(cases.rules).slip, cases.drawn.seats
    tried = np.empty((count, MOVES, 4, MOVES))
    tried[cases.rows, :, seats[0]] = np.eye(MOVES)
    for teammate, chosen in enumerate(cases.choices(cases.rows, cases.states).swapaxes(0, 1)):
        tried[cases.rows, :, seats[1 + teammate]] = (chosen @ slip)[:, None]
    ends = outcomes(cases.rules, cases.states.repeat(MOVES, axis=0), tried.reshape(-1, 4, MOVES))
    ends = ends.reshape(count, MOVES, -1)
    rows, outcome = np.divmod(np.flatnonzero(ends.sum(axis=1)), len(MADE))
    after = cases.choices(rows, next_states(cases.rules, cases.states[rows], outcome), later=1)
    reactions = np.zeros((count, MOVES, MOVES**3))
    _add_joint_actions(rows, ends[rows, :, outcome], after, reactions)
    return np.asarray(slip @ reactions)


@kernel
def _add_joint_actions(rows: Ints, weights: Floats, choices: Floats, reactions: Floats) -> None:
    for end, row in enumerate(rows):
        for first, second, third in np.ndindex(MOVES, MOVES, MOVES):
            chance = choices[end, 0, first] * choices[end, 1, second] * choices[end, 2, third]
            joint = (first * MOVES + second) * MOVES + third
            for move in range(MOVES if chance else 0):
                reactions[row, move, joint] += weights[end, move] * chance


def trans_k(scenario: TeamScenario, samples: int, seed: str) -> Estimate:
    """An agent that is not told the noise takes 0, 0.1, ..., 1 to be equally likely."""
    if scenario.reveal_noise:
        return KNOWN
    random, rules = sampler(f"{seed}/actions", samples), scenario.rules

    def known(cases: Cases) -> Floats:
        actions = random.integers(MOVES, size=(len(cases.rows), 4))
        truth = _after(rules, cases.states, actions)
        guesses = [_after(structs.replace(rules, noise=n), cases.states, actions) for n in _NOISES]
        return knowledge(truth, np.mean(guesses, axis=0), perm(rules.grid.area, 5))

    return _mean(known, cases_of(scenario, samples, seed, _BATCH))


def _after(rules: Rules, states: Ints, actions: Ints) -> Floats:
    return outcomes(rules, states, physics_of(rules).slip[actions])


def reward_k(scenario: TeamScenario, samples: int, seed: str) -> Estimate:
    """In herding a surrounded prey pays only on the capture cell, which the agent does not know.

    Few states are a step from surrounding it, and the rest are quick, so it draws 200 per sample.
    """
    if not isinstance(scenario, Herding):
        return KNOWN
    random, rules, means = sampler(f"{seed}/actions", samples), scenario.rules, []
    for batch in range(max(2, samples // 25)):
        runs = np.arange(_WIDE_BATCH) + batch * _WIDE_BATCH
        near, missed = runs[_within_a_step(rules, states_of(rules, seed, runs))], 0.0
        if len(near):
            cases = Cases(scenario, seed, near, 0)
            actions = random.integers(MOVES, size=(len(near), _BATCH, 4))
            missed = sum(1 - _reward_knowledge(cases, *row) for row in enumerate(actions))
        means.append(1 - missed / _WIDE_BATCH)
    return Estimate.sampled(means)


def _within_a_step(rules: Rules, states: Ints) -> Bools:
    """Whether the prey has a move after which the predators can share out its four sides."""
    moved = board_of(rules.grid).moved
    sides = moved[moved[states[:, 4]], :STAY]
    near = distances(rules.grid)[sides[..., None], states[:, None, None, :4]] <= 1
    reached = near[:, :, SHARINGS, np.arange(4)]
    return np.asarray(np.any(np.all(reached, axis=3), axis=(1, 2)))


def _reward_knowledge(cases: Cases, row: int, actions: Ints) -> float:
    rules, drawn, state = cases.rules, cases.drawn, cases.states[row]
    assert drawn.secrets
    after = next_states(rules, state, np.arange(len(MADE)))
    prey = after[:, 4]
    surrounded = (distances(rules.grid)[after[:, :4], prey[:, None]] == 1).all(axis=1)
    allowed = drawn.candidates[row].capture_cells if drawn.candidates else rules.grid.cells()
    ends = _after(rules, np.tile(state, (len(actions), 1)), actions) * surrounded
    paid = ends @ (prey == rules.grid.number(drawn.secrets[row].capture_cell))
    hoped = ends @ np.isin(prey, list(map(rules.grid.number, allowed))) / len(allowed)
    truth, expected = (np.column_stack([1 - p, p]).clip(0) for p in (paid, hoped))
    return float(knowledge(truth, expected).mean())


def _mean(value: Callable[[Cases], Floats], batches: Iterator[Cases]) -> Estimate:
    return Estimate.sampled(np.concatenate([value(cases) for cases in batches]))
