"""The one match loop, which drives the stepper against the players."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import inf
from typing import NamedTuple

import numpy as np
from msgspec import structs

from pursuit.protocols.observation import Belief
from pursuit.world.compiled import Bools, Ints
from pursuit.world.draw import Draw
from pursuit.world.faults import Fault, Halt
from pursuit.world.matches import Matches
from pursuit.world.players import Answers, Player
from pursuit.world.scenario import Scenario


class Step(NamedTuple):
    """The whole truth of one step, for watchers. Each array has a row per entry of `matches`."""

    step: int
    drawn: Draw  # the set-up in force during this step
    matches: Ints  # [row] -> the match's row in `drawn`
    before: Ints  # [row, predators then prey]
    said: Ints | None  # [row, seat]
    aired: Ints | None  # [row, seat]: after the message noise
    heard: Sequence[Ints]  # [player][row, seat]: after the radio's faults
    moves: Ints  # [row, seat]: as chosen, before any slip
    after: Ints  # before any reset
    captured: Bools
    beliefs: Sequence[Sequence[Belief | None] | None]  # [player][row], as each chose its move
    faults: Sequence[tuple[int, Fault]]  # (match, fault)


Watcher = Callable[[Step], None]
"""Sees every step. A batch that halts is played again run by run, from step 0."""


@dataclass
class Outcome:
    """The scores of some runs, and the faults of those that had any, by run number."""

    runs: Ints
    scores: Ints
    faults: dict[int, list[Fault]] = field(default_factory=dict)

    @classmethod
    def joined(cls, parts: Sequence["Outcome"]) -> "Outcome":
        if len(parts) == 1:
            return parts[0]
        return cls(
            np.concatenate([part.runs for part in parts]),
            np.concatenate([part.scores for part in parts]),
            {run: faults for part in parts for run, faults in part.faults.items()},
        )

    @property
    def forfeits(self) -> dict[int, Fault]:
        return {run: one for run, faults in self.faults.items() for one in faults if one.forfeit}

    def note(self, faults: Sequence[tuple[int, Fault]]) -> None:
        """Add (match, fault) pairs. A repeat of a player's fault is only counted."""
        for match, fault in faults:
            noted = self.faults.setdefault(int(self.runs[match]), [])
            for index, earlier in enumerate(noted):
                alike = (earlier.kind, earlier.player) == (fault.kind, fault.player)
                if alike and not fault.forfeit:
                    noted[index] = structs.replace(earlier, count=earlier.count + fault.count)
                    break
            else:
                noted.append(fault)


def play_runs(
    scenario: Scenario,
    runs: Ints,
    players: Sequence[Player],
    play_batch: Callable[[Outcome], None],
    due: float = inf,
) -> Outcome:
    """Fill in an outcome for `runs`, in batches that every player can take.

    When a batch halts, its first run is played alone, and so on until the fault has a run to blame.
    Once the monotonic clock is past `due`, it stops short, at the end of a batch.
    """
    parts: list[Outcome] = []
    played, blaming = 0, False
    while played < len(runs):
        size = 1 if blaming else min(player.capacity() for player in players)
        batch = runs[played : played + size]
        outcome = Outcome(batch, np.full(len(batch), scenario.forfeit_score))
        try:
            play_batch(outcome)
            blaming = False
        except Halt as halt:
            outcome.note([*take_faults(players), (0, structs.replace(halt.fault, forfeit=True))])
            blaming = len(batch) > 1
        if not blaming:
            parts.append(outcome)
            played += len(batch)
            if time.monotonic() > due:
                break
    return Outcome.joined(parts)


def take_faults(players: Sequence[Player]) -> list[tuple[int, Fault]]:
    return [fault for player in players for fault in player.take_faults()]


def play_matches(
    drawn: Draw, players: Sequence[Player], outcome: Outcome, watcher: Watcher | None = None
) -> None:
    """Play one batch to its end, and write its scores and faults into `outcome`."""
    matches = Matches(drawn)
    _brief(matches, players, members_only=False)
    while not matches.done:
        if matches.step == drawn.scenario.change_at:
            _brief(matches, players, members_only=True)
        _play_step(matches, players, outcome, watcher)
    for number, player in enumerate(players):
        player.finish(partial(matches.last_views, number))
    outcome.note(take_faults(players))
    outcome.scores[:] = matches.scores


def _brief(matches: Matches, players: Sequence[Player], members_only: bool) -> None:
    waits = [
        player.start(matches.drawn.briefings(number, player.member))
        for number, player in enumerate(players)
        if player.member or not members_only
    ]
    for wait in waits:
        wait()


def _play_step(
    matches: Matches, players: Sequence[Player], outcome: Outcome, watcher: Watcher | None
) -> None:
    said = aired = None
    if matches.rules.messages:
        said = _gather([player.speak(matches.observe(n)) for n, player in enumerate(players)])
        aired = matches.broadcast(said)
    views = [matches.observe(number) for number in range(len(players))]
    moves = _gather([player.act(seen, bool(watcher)) for player, seen in zip(players, views)])
    faults = take_faults(players)
    outcome.note(faults)
    if watcher is None:
        matches.move(moves)
        return
    so_far = partial(
        Step,
        step=matches.step,
        drawn=matches.drawn,
        matches=matches.live,
        before=matches.states,
        said=None if said is None else matches.by_seat(said),
        aired=aired,
        heard=[seen.heard for seen in views],
        moves=matches.by_seat(moves),
        beliefs=[player.beliefs() for player in players],
        faults=faults,
    )
    live = matches.live
    watcher(so_far(captured=matches.move(moves), after=matches.ended_in(live)))


def _gather(waits: Sequence[Callable[[], Answers]]) -> Ints:
    return np.array([wait() for wait in waits], np.int64)
