"""The loop of the two-predator games: ask for a pick, then play the round's episodes."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pursuit.agents.repeated.leading import counts_after, responses
from pursuit.agents.repeated.teaching import novice_chances, payoffs_of, tallies
from pursuit.protocols.repeated import History
from pursuit.repeated.episodes import Episodes
from pursuit.repeated.terms import terms_of
from pursuit.world.batches import Briefings
from pursuit.world.chance import picks, run_keys
from pursuit.world.compiled import Ints
from pursuit.world.loop import Outcome, take_faults
from pursuit.world.players import Player
from pursuit.world.repeated import Repeated


class Round(NamedTuple):
    """One round, for watchers. Each array has a row per match."""

    round: int
    behaviours: tuple[str, ...]
    picks: Ints
    teammate_picks: Ints
    steps: Ints
    teammate_steps: Ints | None  # None where the two share one episode

    def line(self, match: int = 0) -> str:
        width = max(map(len, self.behaviours))
        mine = f"agent {self.behaviours[self.picks[match]]:{width}}"
        theirs = f"teammate {self.behaviours[self.teammate_picks[match]]:{width}}"
        start, steps = f"round {self.round + 1:3}  {mine}", f"steps {self.steps[match]:3}"
        if self.teammate_steps is None:
            return f"{start}  {theirs}  {steps}"
        return f"{start}  {steps}    {theirs}  steps {self.teammate_steps[match]:3}"


def briefings_of(scenario: Repeated, seed: str, runs: Ints) -> Briefings:
    seats, keys = np.zeros(len(runs), np.int64), run_keys(seed, "player 0", runs)
    return Briefings(scenario.rules, seats, keys, terms=terms_of(scenario))


def play_series(
    scenario: Repeated,
    seed: str,
    players: Sequence[Player],
    outcome: Outcome,
    watcher: Callable[[Round], None] | None = None,
) -> None:
    """Play one batch to its end, and write its scores and faults into `outcome`."""
    series = _Series(scenario, seed, outcome.runs)
    players[0].start(briefings_of(scenario, seed, outcome.runs))()
    for _ in range(scenario.rounds):
        played = series.play(players[0].choose(series.histories)())
        outcome.note(take_faults(players))
        if watcher:
            watcher(played)
    players[0].finish(None)
    outcome.note(take_faults(players))
    outcome.scores[:] = [sum(one.steps) + sum(one.teammate_steps) for one in series.histories]


class _Series:
    def __init__(self, scenario: Repeated, seed: str, runs: Ints) -> None:
        self._terms, self._episodes = terms_of(scenario), Episodes(scenario)
        self._episode_keys = run_keys(seed, "episodes", runs)
        self._teammate_keys = run_keys(seed, "teammate", runs)
        self.histories = [
            History(match, scenario.behaviours, scenario.rounds) for match in range(len(runs))
        ]

    def play(self, mine: Ints) -> Round:
        number = self.histories[0].round
        played = (self._together if self._terms.follower else self._in_turns)(number, mine)
        their_steps = [()] * len(mine)
        if played.teammate_steps is not None:
            their_steps = played.teammate_steps[:, None].tolist()
        rows = zip(mine.tolist(), played.teammate_picks.tolist(), played.steps.tolist())
        self.histories = [
            History(
                old.match,
                old.behaviours,
                old.rounds,
                (*old.picks, pick),
                (*old.teammate_picks, theirs),
                (*old.steps, steps),
                (*old.teammate_steps, *alone),
            )
            for old, (pick, theirs, steps), alone in zip(self.histories, rows, their_steps)
        ]
        return played

    def _together(self, number: int, mine: Ints) -> Round:
        follower = self._terms.follower
        assert follower
        counts = counts_after(follower, [history.picks for history in self.histories])
        theirs = picks(self._teammate_keys, number, responses(follower, counts))
        steps = self._episodes.play(self._episode_keys, number, mine, theirs)
        return Round(number, self._terms.behaviours, mine, theirs, steps, None)

    def _in_turns(self, number: int, mine: Ints) -> Round:
        novice, rows = self._terms.novice, np.arange(len(mine))
        assert novice
        steps = self._episodes.play(self._episode_keys, 2 * number, mine)
        counts, sums = tallies(novice, self.histories)
        counts[rows, mine] += 1
        sums[rows, mine] += payoffs_of(steps, novice.bins, novice.bin_width)
        theirs = picks(self._teammate_keys, number, novice_chances(novice.arms, counts, sums))
        their_steps = self._episodes.play(self._episode_keys, 2 * number + 1, theirs)
        return Round(number, self._terms.behaviours, mine, theirs, steps, their_steps)
