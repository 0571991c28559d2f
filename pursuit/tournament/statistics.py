"""Estimates with their covariance, and what follows from them. docs/statistics.md has the why."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from pursuit.world.compiled import Floats, Ints

ALPHA = 0.05
POWER = 0.8


@dataclass(frozen=True)
class Estimates:
    """One estimate for each entrant. Errors follow Student's t, with `freedom` degrees."""

    means: Floats
    covariance: Floats
    freedom: float

    def among(self, rows: Ints) -> "Estimates":
        return Estimates(self.means[rows], self.covariance[np.ix_(rows, rows)], self.freedom)

    def beside(self, exact: float) -> "Estimates":
        """With one more row, for a value that is known."""
        return Estimates(
            np.append(self.means, exact), np.pad(self.covariance, (0, 1)), self.freedom
        )

    @property
    def errors(self) -> Floats:
        errors: Floats = np.sqrt(self.covariance.diagonal().clip(0))
        return errors

    @property
    def margins(self) -> Floats:
        """Half the width of each 95% interval. NaN when there is too little to tell."""
        return self.quantile(ALPHA) * self.errors

    def quantile(self, alpha: float) -> float:
        return float(stdtrit(self.freedom, 1 - alpha / 2)) if self.freedom >= 1 else np.nan

    def ratios(self, reference: int) -> tuple[Floats, Floats]:
        """Each mean over the mean of row `reference`, and its margin by the delta method."""
        ratios, covariance = self.means / self.means[reference], self.covariance
        shared, own = covariance[reference], covariance[reference, reference]
        variances = covariance.diagonal() - 2 * ratios * shared + ratios**2 * own
        return ratios, self.quantile(ALPHA) * np.sqrt(variances.clip(0)) / self.means[reference]


class Moments:
    """The means and covariance of paired samples that arrive in blocks, in constant memory."""

    def __init__(self, rows: int) -> None:
        self._count, self._means, self._scatter = 0, np.zeros(rows), np.zeros((rows, rows))

    def add(self, block: Floats) -> Self:
        """`block` is [row, sample]. The update is that of Chan, Golub and LeVeque (1979)."""
        count, means = block.shape[1], block.mean(axis=1)
        centred, shift, total = block - means[:, None], means - self._means, self._count + count
        self._scatter += centred @ centred.T + np.outer(shift, shift) * self._count * count / total
        self._means += shift * count / total
        self._count = total
        return self

    def estimates(self) -> Estimates:
        count = self._count
        # Rounded, so that a mean of 5.7 is not printed as 5.699999999999999.
        return Estimates(
            self._means.round(12), self._scatter / (count * max(1, count - 1)), count - 1
        )


def over_teams(means: Floats, weights: Floats, scenarios: Ints, teams: Ints) -> Estimates:
    """Estimates for the population that the teams were drawn from.

    `means` is [entrant, cell], and the others give each cell's weight, scenario and team. A team's
    mean varies with the team and with its runs, so the spread between teams counts both.
    """
    sizes = np.bincount(scenarios)[scenarios]
    in_scenario = np.eye(scenarios.max() + 1)[scenarios]
    scenario_means = (means * weights) @ in_scenario / (weights @ in_scenario)
    deviations = (means - scenario_means[:, scenarios]) * np.sqrt(sizes / (sizes - 1).clip(1))
    influence = (deviations * weights) @ np.eye(teams.max() + 1)[teams]
    return Estimates(means @ weights, influence @ influence.T, sizes.min() - 1)


def plus_minus(lineups: Ints, means: Floats, variances: Floats, freedom: float | None) -> Estimates:
    """What each entrant adds to a team in place of an average one, by least squares.

    `lineups` is [team, seat], and `means` and `variances` are those of each team's mean score. With
    `freedom`, every possible team has played, so only the runs are in doubt. Without, the choice
    of teams is too, and the residuals measure both (the HC2 estimator).
    """
    count = int(lineups.max()) + 1
    design = np.zeros((len(lineups), count))
    np.put_along_axis(design, lineups, 1, axis=1)
    solver = np.linalg.solve(design.T @ design, design.T)
    if freedom is None:
        residuals = means - design @ (solver @ means)
        variances = residuals**2 / (1 - np.einsum("te,et->t", design, solver))
    solver -= solver.mean(axis=0)
    if freedom is None:
        # Each entrant's error rests on its own few teams: Satterthwaite's count of them.
        effective = (solver**2).sum(axis=1) ** 2 / (solver**4).sum(axis=1)
        freedom = float(effective.min()) * (1 - count / len(lineups))
    return Estimates(solver @ means, (solver * variances) @ solver.T, freedom)


class Comparison:
    """Every pair's difference, as [entrant, rival], with the chance of any false claim at 5%.

    A few teams can agree by luck, so a claim is made no surer than a `narrower` one.
    """

    def __init__(self, estimates: Estimates, narrower: "Comparison | None" = None) -> None:
        means, covariance, freedom = estimates.means, estimates.covariance, estimates.freedom
        variances, upper = covariance.diagonal(), np.triu_indices(len(means), 1)
        self._alpha = ALPHA / max(1, len(upper[0]))
        self.differences = (means[:, None] - means).round(10)
        self.errors = np.sqrt((variances[:, None] + variances - 2 * covariance).round(12).clip(0))
        self.margins = estimates.quantile(self._alpha) * self.errors
        raw = _p_values(self.differences[upper], self.errors[upper], freedom)
        self.p_values = np.ones_like(covariance)
        self.p_values[upper] = self.p_values.T[upper] = holm(raw)
        if narrower:
            self.p_values = np.maximum(self.p_values, narrower.p_values)
        self.settled = self.p_values <= ALPHA

    def ranks(self, higher_is_better: bool) -> Ints:
        """[rank, best, worst][entrant]. Equal means share a rank."""
        lead = self.differences if higher_is_better else -self.differences
        surely_behind = (self.settled & (lead < 0)).sum(axis=1)
        surely_ahead = (self.settled & (lead > 0)).sum(axis=1)
        return np.array([1 + (lead < 0).sum(axis=1), 1 + surely_behind, len(lead) - surely_ahead])

    def growth_needed(self) -> Floats:
        """How many times the present sample would settle each gap, if the gap is what it seems."""
        needed = ndtri(1 - self._alpha / 2) + ndtri(POWER)
        with np.errstate(divide="ignore", invalid="ignore"):
            growth: Floats = (needed * self.errors / self.differences) ** 2
        return growth


def holm(p_values: Floats) -> Floats:
    """Holm's (1979) step-down adjustment."""
    order, adjusted = p_values.argsort(), np.empty_like(p_values)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1)


def _p_values(differences: Floats, errors: Floats, freedom: float) -> Floats:
    if freedom < 1:
        return np.ones_like(differences)
    by_t = 2 * stdtr(freedom, -np.abs(differences) / np.where(errors > 0, errors, 1))
    # The same gap in every sample has no spread to judge it by, so it gets the sign test's value.
    return np.where(differences == 0, 1.0, np.where(errors > 0, by_t, 0.5**freedom))
