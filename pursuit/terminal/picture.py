"""One step of one match, drawn with Rich."""

from collections.abc import Sequence

from rich.console import ConsoleDimensions, Group, RenderableType
from rich.progress_bar import ProgressBar
from rich.table import Column, Table
from rich.text import Text

from pursuit.protocols.grid import Cell, Grid
from pursuit.terminal.scene import Scene

_TESTED, _TEAMMATE, _PREY = "bold bright_yellow", "bold bright_cyan", "bold bright_magenta"
_LIKELY = 0.15
_CELL_COLUMNS, _PANEL_COLUMNS, _OTHER_ROWS = 3, 44, 4


def fits(grid: Grid, screen: ConsoleDimensions) -> bool:
    return grid.width * _CELL_COLUMNS <= screen.width and grid.height + _OTHER_ROWS <= screen.height


def picture(scene: Scene, agent: str, captures: Sequence[int], columns: int) -> RenderableType:
    """The whole board, and beside it the panel if `columns` leave room."""
    heading = Text(f"{scene.title}   step {scene.step.step + 1}   captures {len(captures)}", "bold")
    if scene.step.captured[0]:
        heading.append("   CAPTURED", _PREY)
    layout: RenderableType = _board(scene)
    if scene.grid.width * _CELL_COLUMNS + _PANEL_COLUMNS <= columns:
        both = Table.grid(Column(no_wrap=True), Column(), padding=(0, 3))
        both.add_row(layout, Group(_seats(scene, agent), "", _beliefs(scene, agent)))
        layout = both
    legend = Text.assemble(("@", _PREY), " prey")
    if scene.secret:
        legend.append("   [ ] capture cell")
    if scene.belief.capture_cell:
        legend.append_text(Text.assemble("   ", ("?", _TESTED), " where the newcomer thinks it is"))
    return Group(heading, "", layout, "", legend)


def _board(scene: Scene) -> Text:
    marks = dict.fromkeys(_suspected(scene), ("?", _TESTED))
    marks[scene.prey] = "@", _PREY
    for seat, cell in enumerate(scene.predators):
        marks[cell] = str(seat), _TESTED if seat == scene.tested else _TEAMMATE
    board = Text(no_wrap=True)
    for y in reversed(range(scene.grid.height)):
        for x in range(scene.grid.width):
            left, right = "[]" if scene.secret and scene.secret.capture_cell == (x, y) else "  "
            board.append(left).append(*marks.get(Cell(x, y), (".", "dim"))).append(right)
        board.append("\n" * bool(y))
    return board


def _suspected(scene: Scene) -> list[Cell]:
    chances = scene.belief.capture_cell or []
    floor = _LIKELY * max(chances, default=0)
    return [cell for cell, chance in zip(scene.grid.cells(), chances) if chance > floor]


def _seats(scene: Scene, agent: str) -> Table:
    table = Table.grid(padding=(0, 2))
    for seat, name in enumerate(scene.team):
        label = (agent, _TESTED) if seat == scene.tested else (name, _TEAMMATE)
        table.add_row(Text(f"{seat} {label[0]}", label[1]), f"{scene.broadcast(seat):<24}")
    return table


def _beliefs(scene: Scene, agent: str) -> RenderableType:
    table = Table.grid(padding=(0, 1))
    facts = scene.facts()
    for name, truth, chance in facts:
        if chance is None:
            table.add_row(name, truth)
        else:
            table.add_row(name, truth, ProgressBar(1, chance, width=10), f"{chance:4.0%}")
    believed = any(fact.chance is not None for fact in facts)
    return Group(Text("The truth" + f", and how sure {agent} is of it" * believed, "dim"), table)
