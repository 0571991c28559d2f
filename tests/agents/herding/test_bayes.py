from itertools import permutations, product

import numpy as np
import pytest

from pursuit.agents.herding.bayes import Bayes
from pursuit.agents.herding.member import member_moves, mind_of
from pursuit.agents.herding.routes import POLICIES
from pursuit.protocols.errors import PursuitError
from pursuit.world.physics import blocked_sides, physics_of
from pursuit.world.scenario import Herding
from pursuit.world.speech import NOTHING, OFF_AIR
from support.herding import history, scores, skipping


class Enumeration:
    """The exact posterior of one match: every candidate, prey cell, move order and slip."""

    def __init__(self, drawn, match):
        self.rules, self.seat = drawn.scenario.rules, drawn.seats[0][match]
        self.grid, lists = self.rules.grid, drawn.candidates[match]
        self.mind, self.physics = mind_of(self.rules), physics_of(self.rules)
        self.candidates = list(product(lists.capture_cells, lists.roles, lists.protocols))
        self.weights = np.ones((len(self.candidates), self.grid.area))

    def reports(self, protocol, state, heard):
        cell, number = self.grid.cell, self.grid.number
        return [
            symbol if symbol < 0 else number(protocol.meaning(self.grid, cell(speaker), symbol))
            for speaker, symbol in zip(state, heard)
        ]

    def observe(self, state, heard):
        sight, noise = self.mind.in_sight, self.rules.message_noise
        self.weights[:, state[:4]] = 0
        own = sight[state[self.seat]]
        self.weights *= np.arange(len(own)) == state[4] if own[state[4]] else ~own
        for weights, (_, _, protocol) in zip(self.weights, self.candidates):
            for speaker, report in zip(state, self.reports(protocol, state, heard)):
                if report == NOTHING:
                    weights *= ~sight[speaker]
                elif report != OFF_AIR:
                    said = np.zeros(len(own))
                    said[self.physics.moved[report]] = [noise / 4] * 4 + [1 - noise]
                    weights *= said * sight[speaker]
        self.weights /= self.weights.sum()

    def outcomes(self, before, after):
        """[order, seat, chosen move] -> the chance that the seat ends where it did."""
        fits = np.empty((24, 4, 5))
        for number, order in enumerate(permutations(range(4))):
            state = list(before)
            for seat in order:
                aims = self.physics.moved[state[seat]]
                ends = np.array([state[seat] if aim in state else aim for aim in aims])
                fits[number, seat] = self.physics.slip @ (ends == after[seat])
                state[seat] = after[seat]
        return fits

    def advance(self, predators, heard, own_move, after, captured):
        moved, weights = self.physics.moved, np.zeros_like(self.weights)
        for prey in np.flatnonzero(self.weights.sum(axis=0)):
            before = np.array([*predators, prey])
            fits = self.outcomes(before, after)
            for index in np.flatnonzero(self.weights[:, prey]):
                cell, roles, protocol = self.candidates[index]
                cell, reports = self.grid.number(cell), self.reports(protocol, before, heard)
                sets = [
                    member_moves(self.mind, before, seat, cell, role, np.array(reports))
                    for seat, role in enumerate(roles)
                ]
                policies = POLICIES[sets]
                policies[self.seat] = np.arange(5) == own_move
                weight = self.weights[index, prey] * (fits * policies).sum(2).prod(1).mean()
                escapes = self.physics.prey_moves[blocked_sides(moved, before)]
                for aim, chance in zip(moved[prey], escapes):
                    end = prey if aim in after[:4] else aim
                    if captured == (end == cell and set(moved[end, :4]) == set(after[:4])):
                        weights[index, end] += weight * chance
        self.weights = weights[:, [after[4]] * self.grid.area] if captured else weights


def test_the_posterior_is_that_of_brute_force_enumeration():
    posteriors, gaps = [], []

    class Open(Bayes):
        def act(self, views):
            moves = super().act(views)
            posteriors.append([self.posterior(match) for match in views.matches])
            return moves

    scenario = Herding(size=6, steps=12, tasks=6, role_sets=6, vocabularies=2)
    steps = history(scenario, Open, 12)
    for match in range(12):
        exact = Enumeration(steps[0].drawn, match)
        for step, filtered in zip(steps, posteriors):
            before, heard = step.before[match], step.heard[0][match]
            exact.observe(before, heard)
            gaps.append(abs(exact.weights.sum(axis=1) - filtered[match].ravel()).sum() / 2)
            own_move = step.moves[match, exact.seat]
            exact.advance(before[:4], heard, own_move, step.after[match], step.captured[match])
    print(f"total variation: mean {np.mean(gaps):.5f}, worst {max(gaps):.5f}")
    assert np.mean(gaps) < 0.002


@pytest.mark.parametrize(
    ("scenario", "least"), [(Herding(), 4.7), (Herding(sight=None, messages=False), 5.3)]
)
def test_bayes_scores_about_as_well_as_the_member_it_replaced(scenario, least):
    assert scores(scenario, Bayes, 150).mean() > least


def assert_sure_of_the_secret(step, share):
    sure = []
    for match, belief in enumerate(step.beliefs[0]):
        secret, lists = step.drawn.secrets[match], step.drawn.candidates[match]
        chances = (
            belief.capture_cell[step.drawn.scenario.grid.number(secret.capture_cell)],
            belief.role[secret.roles[step.drawn.seats[0][match]]],
            belief.protocol[lists.protocols.index(secret.protocol)],
            belief.reference[secret.protocol.reference == "relative"],
        )
        read = [belief.meanings[symbol] for symbol in secret.protocol.vocabulary]
        sure.append(min(chances) > 0.95 and read == sorted(read))
    assert np.mean(sure) >= share


def test_its_belief_closes_in_on_the_secret():
    assert_sure_of_the_secret(history(Herding(size=(6, 8), steps=60), Bayes, 10)[-1], 0.9)


def test_it_starts_afresh_when_the_evidence_rules_out_every_candidate():
    assert_sure_of_the_secret(history(Herding(steps=90, change_at=30), Bayes, 10)[-1], 0.9)


def test_it_goes_on_after_steps_that_it_was_not_shown():
    agent = skipping(Bayes, {1, 2, 9, *range(20, 40)})
    assert_sure_of_the_secret(history(Herding(steps=80), agent, 10)[-1], 0.9)


@pytest.mark.parametrize("settings", [{"candidates": "wrong"}, {"radio_delay": 3}])
def test_its_belief_stays_a_distribution_when_its_model_is_wrong(settings):
    for step in history(Herding(steps=30, **settings), Bayes, 4):
        for belief in step.beliefs[0]:
            assert sum(belief.prey) == pytest.approx(1)
            assert sum(belief.protocol) == pytest.approx(1)


def test_its_scores_do_not_depend_on_the_batch():
    assert scores(Herding(), Bayes, 7).tolist() == scores(Herding(), Bayes, 7, batch=3).tolist()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"candidates": None}, "needs lists"),
        ({"reveal_noise": False}, "needs the noise"),
        ({"size": 32, "tasks": 1000}, "at most 2048 pairs"),
    ],
)
def test_it_refuses_a_briefing_that_it_cannot_use(settings, cause):
    with pytest.raises(PursuitError, match=cause):
        scores(Herding(**settings), Bayes, 1)
