"""Each promise of coverage is checked on simulated tournaments whose truth is known."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from pursuit.tournament.league import balanced_lineups
from pursuit.tournament.statistics import Comparison, Moments, holm, over_teams, plus_minus

TRIALS = 1000  # so a rate of 95% is measured to 0.7%


@pytest.fixture
def chance():
    return np.random.default_rng(0)


def estimates_of(scores):
    return Moments(len(scores)).add(np.asarray(scores, float)).estimates()


def covered(estimates, truth):
    return np.abs(estimates.means - truth) <= estimates.margins


def report(name, rate):
    print(f"\n{name}: {rate:.1%}")
    return rate


def test_blocks_of_any_size_give_the_moments_of_the_whole(chance):
    scores, moments = chance.poisson(5, (3, 100)) + 1e6, Moments(3)
    for block in np.split(scores, [1, 8, 70], axis=1):
        moments.add(block)

    assert moments.estimates().means == pytest.approx(scores.mean(axis=1))
    assert moments.estimates().covariance == pytest.approx(np.cov(scores) / 100)


def test_pairs_get_the_paired_t_test_with_holms_correction(chance):
    scores = chance.poisson(5, 30) + chance.poisson([[1], [1.5], [2.5]], (3, 30))
    raw = [stats.ttest_rel(scores[a], scores[b]).pvalue for a, b in combinations(range(3), 2)]

    assert Comparison(estimates_of(scores)).p_values[np.triu_indices(3, 1)] == pytest.approx(
        holm(np.array(raw))
    )
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_too_few_runs_settle_nothing():
    one, two = estimates_of([[9], [1]]), estimates_of([[9, 9], [1, 1]])

    assert np.isnan(one.margins).all()
    assert not Comparison(one).settled.any()
    assert not Comparison(two).settled.any()


@pytest.mark.parametrize("game", ["captures", "steps"])
def test_the_interval_of_a_mean_covers_the_truth(chance, game):
    draw = {"captures": lambda n: chance.poisson(5, n), "steps": lambda n: chance.geometric(0.2, n)}
    hits = [covered(estimates_of(draw[game]((4, 100))), 5) for _ in range(TRIALS)]

    assert 0.93 < report(f"mean of 100 runs of {game}", np.mean(hits)) < 0.965


def test_a_claim_about_unseen_teams_covers_where_one_about_fixed_teams_does_not(chance):
    wide, narrow = [], []
    for _ in range(TRIALS):
        scores = chance.poisson(chance.gamma(25, 0.2, (4, 5, 1)), (4, 5, 200))
        teams = over_teams(scores.mean(axis=2), np.full(5, 0.2), np.zeros(5, int), np.arange(5))
        wide.append(covered(teams, 5))
        narrow.append(covered(estimates_of(scores.mean(axis=1)), 5))

    assert 0.93 < report("5 teams as a sample", np.mean(wide)) < 0.965
    assert report("5 teams held fixed", np.mean(narrow)) < 0.35


def test_unseen_teams_are_covered_when_scenarios_keep_different_teams(chance):
    scenarios, teams = np.repeat([0, 1], [8, 5]), np.r_[0:8, 0:5]
    weights, hits = np.repeat([0.4 / 8, 0.6 / 5], [8, 5]), []
    for _ in range(TRIALS):
        means = 5 + 20 * scenarios + chance.normal(size=(4, 8))[:, teams]
        means += chance.normal(0, 0.3, means.shape)
        hits.append(covered(over_teams(means, weights, scenarios, teams), 17))

    assert 0.94 < report("8 and 5 teams in two scenarios", np.mean(hits)) < 0.98


def test_equal_entrants_are_seldom_told_apart(chance):
    def any_claim():
        scores = chance.poisson(3, 100) + chance.poisson(2, (10, 100))
        return Comparison(estimates_of(scores)).settled.any()

    rate = np.mean([any_claim() for _ in range(TRIALS)])
    assert 0.015 < report("any false claim among 10 equals", rate) < 0.06


def test_rank_ranges_and_pair_intervals_hold_for_everyone_at_once(chance):
    truth = np.array([6, 5.5, 5.5, 5.4, 5, 4, 4, 1])
    first, last = stats.rankdata(-truth, "min"), stats.rankdata(-truth, "max")
    ranks, pairs, widths = [], [], []
    for _ in range(TRIALS):
        comparison = Comparison(estimates_of(chance.poisson(truth[:, None], (8, 200))))
        _, best, worst = comparison.ranks(higher_is_better=True)
        ranks.append(((best <= first) & (last <= worst)).all())
        errors = np.abs(comparison.differences - (truth[:, None] - truth))
        pairs.append((errors <= comparison.margins).all())
        widths.append((worst - best).mean())

    assert report("all 8 rank ranges", np.mean(ranks)) > 0.95
    assert report("all 28 pair intervals", np.mean(pairs)) > 0.94
    assert np.mean(widths) < 3


def test_the_runs_that_would_settle_a_pair_do_so_four_times_in_five(chance):
    def comparison(runs):
        return Comparison(estimates_of(chance.poisson([[5], [4.6]], (2, runs))))

    needed = round(200_000 * comparison(200_000).growth_needed()[0, 1])
    rate = np.mean([comparison(needed).settled[0, 1] for _ in range(TRIALS)])

    assert 0.75 < report("settled at the stated runs", rate) < 0.85


def test_the_interval_of_a_ratio_allows_for_its_denominator(chance):
    def hit():
        shared = chance.poisson(1, 100)
        ratios, margins = estimates_of(shared + chance.poisson([[3], [4]], (2, 100))).ratios(1)
        return abs(ratios[0] - 0.8) <= margins[0]

    assert 0.93 < report("ratio", np.mean([hit() for _ in range(TRIALS)])) < 0.97


@pytest.mark.parametrize("count", [6, 12])
def test_a_leagues_contributions_are_covered_though_teammates_interact(chance, count):
    everyone = np.array(list(combinations(range(count), 4)))
    lineups, hits = balanced_lineups(count, 6, "dev"), []
    complete = len(lineups) == len(everyone)

    def worth(teams, skill, rapport):
        pairs = combinations(teams.T, 2)
        return skill[teams].sum(axis=1) + sum(rapport[a, b] + rapport[b, a] for a, b in pairs)

    for _ in range(TRIALS // 2):
        world = chance.normal(size=count), chance.normal(0, 0.2, (count, count))
        truth = plus_minus(everyone, worth(everyone, *world), np.zeros(len(everyone)), 1).means
        scores = chance.normal(worth(lineups, *world)[:, None], 2, (len(lineups), 20))
        variances = scores.var(axis=1, ddof=1) / 20
        found = plus_minus(lineups, scores.mean(axis=1), variances, 19 if complete else None)
        hits.append(covered(found, truth))

    assert 0.94 < report(f"contributions of {count}", np.mean(hits)) < 0.985
