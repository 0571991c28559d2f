"""What an agent believes, beside the truth. Chances are whole thousandths."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import compress, repeat
from math import floor
from operator import eq

from msgspec import Struct

from pursuit.inference.teams import true_entry
from pursuit.protocols.grid import Grid
from pursuit.protocols.language import REFERENCES
from pursuit.recording.entries import Published, Setup

SURE = 1000


class Truth(Struct, kw_only=True, omit_defaults=True):
    """A `Setup`, in a belief's terms. `stations` is where each seat stands in a capture."""

    team: list[str]
    capture_cell: int | None = None
    roles: list[int] | None = None
    stations: list[int] | None = None
    relative: bool | None = None
    meanings: list[int] | None = None
    protocol: int | None = None


class Mind(Struct, kw_only=True, omit_defaults=True, gc=False):
    """`marks` has the chance that each part gives to the truth.

    For the vocabulary it is the mean confidence, counting none for a symbol whose meaning is wrong.
    """

    marks: dict[str, int]
    prey: list[int] | None = None
    capture_cell: list[int] | None = None
    role: list[int] | None = None
    reference: list[int] | None = None
    protocol: list[int] | None = None  # only where there are no meanings, which say more
    relative: bool | None = None  # the likelier reference
    meanings: list[int] | None = None
    confidence: list[int] | None = None
    team: list[tuple[str, int]] | None = None
    malformed: list[str] = []


def truth_of(setup: Setup, grid: Grid) -> Truth:
    truth = Truth(
        team=setup.team, capture_cell=setup.capture_cell, roles=setup.roles, protocol=setup.protocol
    )
    if setup.capture_cell is not None and setup.roles:
        sides = grid.neighbours(grid.cell(setup.capture_cell))
        truth.stations = [grid.number(sides[role]) for role in setup.roles]
    if vocabulary := setup.vocabulary:
        truth.relative = setup.reference == "relative"
        truth.meanings = sorted(range(grid.area), key=vocabulary.__getitem__)
    return truth


def mind_of(belief: Published, truth: Truth, seat: int, prey: int) -> Mind:
    mind = Mind(
        marks={},
        prey=_thousandths(belief.prey),
        capture_cell=_thousandths(belief.capture_cell),
        role=_thousandths(belief.role),
        reference=_thousandths(belief.reference),
        protocol=None if belief.meanings else _thousandths(belief.protocol),
        meanings=belief.meanings,
        confidence=_thousandths(belief.confidence),
        malformed=belief.malformed,
    )
    if belief.reference:
        mind.relative = belief.reference[-1] > belief.reference[0]
    reference = REFERENCES.index("relative" if truth.relative else "absolute")
    for part, chances, true in (
        ("prey", belief.prey, prey),
        ("capture_cell", belief.capture_cell, truth.capture_cell),
        ("role", belief.role, truth.roles[seat] if truth.roles else None),
        ("reference", belief.reference, reference if truth.meanings else None),
        ("protocol", belief.protocol, truth.protocol),
    ):
        if chances and true is not None and true < len(chances):
            mind.marks[part] = round(SURE * chances[true])
    if belief.meanings and truth.meanings:
        right = sum(
            compress(belief.confidence or repeat(1), map(eq, belief.meanings, truth.meanings))
        )
        misread = mind.relative not in (None, truth.relative)
        mind.marks["vocabulary"] = 0 if misread else round(SURE * right / len(truth.meanings))
    if belief.team:
        mind.team = [(name, round(SURE * chance)) for name, chance in belief.team.items()]
        if len(names := {*truth.team[:seat], *truth.team[seat + 1 :]}) == 1:
            mind.marks["team"] = dict(mind.team).get(true_entry(names.pop(), belief.team), 0)
    return mind


def named_cells(
    grid: Grid, language: Truth | Mind | None, speakers: list[int], symbols: list[int]
) -> list[int | None]:
    """The cell that each symbol stands for in a true or a believed language, where it is known."""
    meanings = (language and language.meanings) or ()
    cells = [meanings[symbol] if 0 <= symbol < len(meanings) else -1 for symbol in symbols]
    if language and language.relative:
        return [_counted_from(grid, at, n) if n >= 0 else None for at, n in zip(speakers, cells)]
    return [cell if cell >= 0 else None for cell in cells]


@lru_cache(maxsize=1 << 14)
def _counted_from(grid: Grid, speaker: int, cell: int) -> int:
    return grid.number(grid.shifted(grid.cell(cell), *grid.cell(speaker)))


def _thousandths(chances: Sequence[float] | None) -> list[int] | None:
    return [floor(SURE * chance + 0.5) for chance in chances] if chances else None
