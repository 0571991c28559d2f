"""Marks the beliefs that the agent under test publishes against the truth, run by run."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pursuit.inference.teams import true_entry
from pursuit.protocols.language import REFERENCES, Protocol
from pursuit.protocols.observation import Belief
from pursuit.world.draw import Draw
from pursuit.world.loop import Step

PARTS = ("task", "role", "protocol", "reference", "team")
BINS = 10
LAST_STEPS = 50


@dataclass
class Marks:
    """One part of the secret in one run. The guess is the likeliest entry of a belief."""

    right_from: int = 0
    right_until: int = 0  # the guess was right from step `right_from` up to, but not at, this one
    squared_error: float = 0.0
    # Per bin of confidence: how many guesses, their summed confidence, and how many were right.
    bins: list[list[float]] = field(default_factory=lambda: [[0, 0, 0] for _ in range(BINS)])

    def add(self, step: int, chances: Sequence[float], truth: int | None) -> None:
        confidence = max(chances)
        on_truth = 0.0 if truth is None else chances[truth]
        credit = 1 / chances.count(confidence) if on_truth == confidence > 0 else 0.0
        if credit == 1:
            self.right_from = self.right_from if self.right_until == step else step
            self.right_until = step + 1
        self.squared_error += sum([chance * chance for chance in chances]) - 2 * on_truth + 1
        totals = self.bins[min(int(confidence * BINS), BINS - 1)]
        totals[:] = totals[0] + 1, totals[1] + confidence, totals[2] + credit


@dataclass
class Record:
    """All that one run adds to the metrics. Symbols are teammates', in the last steps."""

    steps: int = 0
    parts: dict[str, Marks] = field(default_factory=lambda: defaultdict(Marks))
    malformed: int = 0
    symbols_heard: int = 0
    symbols_read: int | None = None  # None until the agent publishes meanings


class _Truth(NamedTuple):
    seat: int
    answers: dict[str, tuple[int, int | None]]  # part -> how many entries, and which is true
    team: str | None  # None for a team of mixed behaviours
    protocol: Protocol | None


class InferenceWatcher:
    """A `Watcher` whose `records`, by run number, merge with another's by `|`."""

    def __init__(self) -> None:
        self.records: dict[int, Record] = {}
        self._drawn: Draw | None = None
        self._truths: list[_Truth] = []

    def __call__(self, step: Step) -> None:
        runs = step.drawn.runs[step.matches].tolist()
        if step.step == 0:
            for run in runs:
                self.records.pop(run, None)
        beliefs = step.beliefs[0] or [None] * len(runs)
        if step.drawn is not self._drawn:
            self._drawn = step.drawn
            self._truths = [_truth(step.drawn, match) for match in range(len(step.drawn.runs))]
        ending = step.step >= step.drawn.scenario.steps - LAST_STEPS
        for row, (run, match, belief) in enumerate(zip(runs, step.matches.tolist(), beliefs)):
            record = self.records.get(run) or self.records.setdefault(run, Record())
            record.steps = step.step + 1
            if belief:
                _mark(record, step.step, belief, self._truths[match])
            if ending:
                _read(record, step.heard[0][row].tolist(), belief, self._truths[match])


def _truth(drawn: Draw, match: int) -> _Truth:
    scenario, seat = drawn.scenario, int(drawn.seats[0, match])
    kinds = {kind for other, kind in enumerate(drawn.teams[match].tolist()) if other != seat}
    team = scenario.team_names[kinds.pop()] if len(kinds) == 1 else None
    if drawn.secrets is None:
        return _Truth(seat, {}, team, None)
    secret = drawn.secrets[match]
    answers: dict[str, tuple[int, int | None]] = {
        "task": (scenario.grid.area, scenario.grid.number(secret.capture_cell)),
        "role": (4, secret.roles[seat]),
    }
    if not scenario.rules.messages:
        return _Truth(seat, answers, team, None)
    answers["reference"] = len(REFERENCES), REFERENCES.index(secret.protocol.reference)
    if drawn.candidates:
        listed = drawn.candidates[match].protocols
        index = listed.index(secret.protocol) if secret.protocol in listed else None
        answers["protocol"] = len(listed), index
    return _Truth(seat, answers, team, secret.protocol)


def _mark(record: Record, step: int, belief: Belief, truth: _Truth) -> None:
    for part, chances, entries, true in _stated(belief, truth):
        # A sum under 1 is fair: the rest is the chance that no entry is true.
        if 0 < len(chances) == entries and min(chances) >= 0 and sum(chances) <= 1.01:
            record.parts[part].add(step, chances, true)
        else:
            record.malformed += 1


def _stated(belief: Belief, truth: _Truth) -> Iterator[tuple[str, list[float], int, int | None]]:
    """Each part that the belief states and the scenario has."""
    stated = belief.capture_cell, belief.role, belief.protocol, belief.reference
    for part, chances in zip(PARTS, stated):
        if chances is not None and part in truth.answers:
            yield part, chances, *truth.answers[part]
    if belief.team is not None and truth.team:
        entry = true_entry(truth.team, belief.team)
        true = list(belief.team).index(entry) if entry in belief.team else None
        yield "team", list(belief.team.values()), len(belief.team), true


def _read(record: Record, heard: list[int], belief: Belief | None, truth: _Truth) -> None:
    """A symbol is read rightly if both its meaning and the reference are the team's."""
    symbols = [symbol for seat, symbol in enumerate(heard) if symbol >= 0 and seat != truth.seat]
    record.symbols_heard += len(symbols)
    if not (truth.protocol and belief and belief.meanings is not None):
        return
    vocabulary, reference = truth.protocol.vocabulary, belief.reference or []
    record.symbols_read = record.symbols_read or 0
    true = REFERENCES.index(truth.protocol.reference)
    if len(belief.meanings) != len(vocabulary):
        record.malformed += 1
    elif len(reference) == 2 and reference[true] > reference[1 - true]:
        record.symbols_read += sum(belief.meanings[one] == vocabulary.index(one) for one in symbols)
