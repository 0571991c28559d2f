"""One step of one match, in words."""

from collections.abc import Sequence
from typing import NamedTuple

from pursuit.inference.teams import true_entry
from pursuit.protocols.grid import Cell
from pursuit.protocols.language import REFERENCES, Air
from pursuit.protocols.observation import Belief
from pursuit.world.loop import Step

_SIDES = "right of", "left of", "above", "below"


class Fact(NamedTuple):
    """Something hidden, and the chance that the agent under test gives to its true value."""

    name: str
    truth: str
    chance: float | None

    @property
    def verdict(self) -> str:
        return "" if self.chance is None else f" (believed with {self.chance:.0%})"


class Scene:
    def __init__(self, step: Step) -> None:
        self.step, drawn = step, step.drawn
        self.rules = drawn.scenario.rules
        self.grid = self.rules.grid
        self.title = f"{self.rules.game} on {self.grid.width}x{self.grid.height}"
        self.tested = int(drawn.seats[0, 0])
        self.secret = drawn.secrets[0] if drawn.secrets else None
        self.team = [drawn.scenario.team_names[kind] for kind in drawn.teams[0]]
        published = step.beliefs[0]
        self.belief = (published[0] if published else None) or Belief()
        # Symbols and beliefs are about the state before the move; a capture is shown as it lands.
        shown = step.after if step.captured[0] else step.before
        *self.predators, self.prey = map(self.grid.cell, shown[0].tolist())

    def facts(self) -> list[Fact]:
        belief, secret = self.belief, self.secret
        if secret is None:
            names = list(dict.fromkeys(self.team[: self.tested] + self.team[self.tested + 1 :]))
            chance = None
            if belief.team and len(names) == 1:
                chance = belief.team.get(true_entry(names[0], belief.team), 0)
            return [Fact("Team", ", ".join(names), chance)]
        role, task = secret.roles[self.tested], self.grid.number(secret.capture_cell)
        facts = [
            Fact("Capture cell", _named(secret.capture_cell), _at(belief.capture_cell, task)),
            Fact("Role", f"{_SIDES[role]} the prey", _at(belief.role, role)),
        ]
        if not self.rules.messages:
            return facts
        protocol, lists = secret.protocol, self.step.drawn.candidates
        if lists and protocol in lists[0].protocols:
            listed = lists[0].protocols.index(protocol)
            name = f"number {listed + 1} of {len(lists[0].protocols)}, {protocol.reference}"
            return [*facts, Fact("Protocol", name, _at(belief.protocol, listed))]
        reference = _at(belief.reference, REFERENCES.index(protocol.reference))
        facts.append(Fact("Protocol", protocol.reference, reference))
        if belief.meanings:
            right = sum(_at(belief.meanings, s) == n for n, s in enumerate(protocol.vocabulary))
            facts.append(Fact("Vocabulary", f"{right} of {self.grid.area} symbols learned", None))
        return facts

    def broadcast(self, seat: int) -> str:
        if self.step.aired is None or self.step.said is None or self.secret is None:
            return ""
        symbol = int(self.step.aired[0, seat])
        if symbol < 0:
            return "nothing to report" if symbol == Air.NOTHING else "off the air"
        speaker = self.grid.cell(int(self.step.before[0, seat]))
        meaning = _named(self.secret.protocol.meaning(self.grid, speaker, symbol))
        return f"#{symbol:<3} = {meaning}{' garbled' * int(symbol != self.step.said[0, seat])}"


def _named(cell: Cell) -> str:
    return f"({cell.x}, {cell.y})"


def _at(values: Sequence[float] | None, index: int) -> float | None:
    return values[index] if values and index < len(values) else None
