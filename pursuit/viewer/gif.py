"""A recording as an animated GIF: the board, and beside it what the agent under test believes."""

from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from io import BytesIO
from math import sqrt
from operator import itemgetter
from pathlib import Path

from PIL import Image

from pursuit.protocols.grid import Grid
from pursuit.recording.entries import SEATS
from pursuit.recording.reader import Recording
from pursuit.viewer.canvas import Canvas, Colour, Colours, blend, palette
from pursuit.viewer.frames import Frame, Stage, frames_of, stage_of
from pursuit.viewer.minds import SURE, Mind, Truth
from pursuit.viewer.page import EVERY_STEP, save

# The picture is laid out on 660 by 400 units, whatever its size.
_WIDTH, _HEIGHT, _MARGIN = 660, 400, 16
_PANEL, _RIGHT = _HEIGHT + 8, _WIDTH - _MARGIN - 4
_MOST_PIXELS = 1000 * 400 * 400  # Pillow holds every frame until it has the last
_BARS = "capture_cell", "role", "vocabulary", "protocol"


def write_gif(
    recording: Recording,
    path: str | Path,
    *,
    steps: slice = EVERY_STEP,
    pace: float = 0.2,
    size: int = 400,
) -> None:
    """Write a looping GIF, `size` pixels high, that shows a step every `pace` seconds."""
    frames = frames_of(recording, steps, _MOST_PIXELS // size**2)
    pictures = _pictures(stage_of(recording.header, seed=False), frames, size)
    holds = [4 if frame.kind == "capture" else 1 for frame in frames[:-1]] + [8]
    durations = [round(1000 * pace * hold) for hold in holds]
    content = BytesIO()
    next(pictures).save(
        content, "GIF", save_all=True, append_images=pictures, duration=durations, loop=0
    )
    save(path, content.getvalue())


def _pictures(stage: Stage, frames: Sequence[Frame], size: int) -> Iterator[Image.Image]:
    truth, mind = None, None
    for frame in frames:
        truth = frame.truth or truth
        assert truth
        if frame.kind == "step":
            mind = frame.minds[stage.seat] if frame.minds else None
        canvas = Canvas(_WIDTH, _HEIGHT, size / _HEIGHT)
        _draw_board(_Map(canvas, stage, _MARGIN, _MARGIN, _HEIGHT - 2 * _MARGIN), frame, truth)
        _draw_panel(canvas, stage, frame, truth, mind)
        yield canvas.picture().quantize(palette=palette(), dither=Image.Dither.NONE)


class _Map:
    """The grid, fitted into a square of the canvas."""

    def __init__(self, canvas: Canvas, stage: Stage, left: float, top: float, side: float) -> None:
        self.canvas, self.stage, self.grid = canvas, stage, Grid(stage.width, stage.height)
        self.cell = side / max(self.grid)
        self._left = left + (side - self.cell * stage.width) / 2
        self._top = top + (side - self.cell * stage.height) / 2

    def centre(self, cell: int) -> tuple[float, float]:
        x, y = self.grid.cell(cell)
        return self._left + (x + 0.5) * self.cell, self._top + (
            self.grid.height - y - 0.5
        ) * self.cell

    def fill(self, ground: Colour, cells: Mapping[int, Colour], lines: Colour) -> None:
        left, top, grid = self._left, self._top, self.grid
        right, bottom = left + grid.width * self.cell, top + grid.height * self.cell
        self.canvas.box(left, top, right, bottom, ground)
        for cell, colour in cells.items():
            self.canvas.square(self.centre(cell), self.cell / 2, colour)
        every = 1 if self.cell > 5 else 8
        for x in *range(0, grid.width, every), grid.width:
            self.canvas.line(left + x * self.cell, top, left + x * self.cell, bottom, lines)
        for y in *range(0, grid.height, every), grid.height:
            self.canvas.line(left, top + y * self.cell, right, top + y * self.cell, lines)


def _draw_board(board: _Map, frame: Frame, truth: Truth) -> None:
    canvas, stage, grid = board.canvas, board.stage, board.grid
    lit = {
        grid.number(grid.shifted(grid.cell(predator), *offset)): Colours.CARD
        for predator in frame.state[:SEATS]
        for offset in stage.sight or ()
    }
    board.fill(Colours.FOG if stage.sight else Colours.CARD, lit, Colours.RULE)
    if truth.capture_cell is not None:
        tint = blend(Colours.CARD, Colours.RIGHT, 0.15)
        canvas.square(board.centre(truth.capture_cell), 0.46 * board.cell, tint, Colours.RIGHT, 3)
    unit, prey = max(board.cell, 12), board.centre(frame.state[SEATS])
    if frame.kind == "capture":
        canvas.disc(prey, 0.42 * unit, blend(Colours.CARD, Colours.PREY, 0.25))
    canvas.diamond(prey, 0.32 * unit, Colours.PREY)
    for seat, centre in enumerate(map(board.centre, frame.state[:SEATS])):
        if tested := seat == stage.seat:
            canvas.square(centre, 0.29 * unit, Colours.TESTED, radius=0.12 * unit)
        else:
            canvas.disc(centre, 0.31 * unit, Colours.TEAMMATE)
        canvas.text(centre, str(seat), 0.38 * unit, Colours.INK if tested else Colours.CARD, "mm")
    for cell, symbol in zip(frame.state, frame.aired or ()):
        if symbol >= 0 and unit > 30:
            x, y = board.centre(cell)
            x, y = x + 0.25 * unit, y - 0.36 * unit
            canvas.box(x - 14, y - 7, x + 14, y + 7, Colours.INK, radius=7)
            canvas.text((x, y), f"#{symbol}", 11, Colours.CARD, "mm")


def _draw_panel(
    canvas: Canvas, stage: Stage, frame: Frame, truth: Truth, mind: Mind | None
) -> None:
    name = Path(stage.agents[stage.seat] or "").name
    canvas.square((_PANEL + 8, 28), 8, Colours.TESTED, radius=4)
    canvas.text((_PANEL + 24, 28), name, 20, Colours.INK, "lm", width=_RIGHT - _PANEL - 24)
    canvas.text((_PANEL, 57), f"Step {frame.step}", 15, Colours.FAINT, "lm")
    news, colour = _news(stage, frame)
    canvas.text((_RIGHT, 57), news, 15, colour, "rm")
    if stage.game == "classic":
        _draw_teams(canvas, truth.team[: stage.seat] + truth.team[stage.seat + 1 :], mind)
        return
    canvas.text((_PANEL, 94), "Where it thinks the capture cell is", 13, Colours.FAINT, "lm")
    inset = _Map(canvas, stage, _PANEL, 108, 154)
    _draw_chances(inset, (mind and mind.capture_cell) or (), truth.capture_cell or 0)
    canvas.square((_PANEL + 172, 254), 6, None, Colours.RIGHT)
    canvas.text((_PANEL + 184, 254), "truth", 13, Colours.FAINT, "lm")
    marks = [(part, mind.marks[part]) for part in _BARS if mind and part in mind.marks]
    heading = "Its belief in the truth" if marks else "It publishes no belief"
    canvas.text((_PANEL, 286), heading, 13, Colours.FAINT, "lm")
    for row, (part, chance) in enumerate(marks[:3]):
        _draw_bar(canvas, 300 + 30 * row, part.replace("_", " ").capitalize(), chance)


def _draw_teams(canvas: Canvas, teammates: Sequence[str], mind: Mind | None) -> None:
    canvas.text((_PANEL, 94), "Its teammates", 13, Colours.FAINT, "lm")
    for row, name in enumerate(dict.fromkeys(teammates)):
        canvas.text((_PANEL, 116 + 20 * row), name, 15, Colours.INK, "lm", _RIGHT - _PANEL)
    if mind and mind.team:
        likeliest = nlargest(6, mind.team, itemgetter(1))
        canvas.text((_PANEL, 192), "What it takes them for", 13, Colours.FAINT, "lm")
        for row, guess in enumerate(guess for guess in mind.team if guess in likeliest):
            _draw_bar(canvas, 206 + 30 * row, *guess)


def _news(stage: Stage, frame: Frame) -> tuple[str, Colour]:
    if frame.ending in ("forfeit", "cut"):
        return "Forfeit" if frame.ending == "forfeit" else "Cut off", Colours.FAULT
    colour = Colours.PREY if frame.kind == "capture" else Colours.FAINT
    if stage.game == "herding":
        return f"Captures: {frame.captures}", colour
    return "Captured" * frame.captures, colour


def _draw_chances(inset: _Map, chances: Sequence[int], true_cell: int) -> None:
    shades = {
        cell: blend(Colours.SUNK, Colours.TESTED, sqrt(min(1, chance / SURE)))
        for cell, chance in enumerate(chances)
        if chance
    }
    inset.fill(Colours.SUNK, shades, Colours.CARD)
    inset.canvas.square(inset.centre(true_cell), inset.cell / 2, None, Colours.RIGHT)


def _draw_bar(canvas: Canvas, top: float, label: str, chance: int) -> None:
    share = chance / SURE
    canvas.box(_PANEL, top, _RIGHT, top + 24, Colours.SUNK, radius=4)
    if share > 0.01:
        tint = blend(Colours.SUNK, Colours.TESTED, 0.55)
        canvas.box(_PANEL, top, _PANEL + share * (_RIGHT - _PANEL), top + 24, tint, radius=4)
    canvas.text((_PANEL + 8, top + 12), label, 14, Colours.INK, "lm", width=170)
    canvas.text((_RIGHT - 8, top + 12), f"{share:.0%}", 14, Colours.INK, "rm")
