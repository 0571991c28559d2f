"""Following one match in a terminal."""

import time
from typing import TYPE_CHECKING, Self

from rich.console import Console
from rich.live import Live

from pursuit.terminal.picture import fits, picture
from pursuit.terminal.scene import Scene
from pursuit.world.loop import Step

if TYPE_CHECKING:
    from pursuit.repeated import Round


class Commentary:
    """A watcher that draws a step every `pace` seconds, or with None only keeps the summary."""

    def __init__(self, agent: str, console: Console, pace: float | None) -> None:
        self._agent, self._pace = agent, pace
        self._live = Live(console=console, auto_refresh=False)
        self._captures: list[int] = []
        self._rounds: list[str] = []
        self._last: Step | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def __call__(self, event: "Step | Round") -> None:
        if not isinstance(event, Step):
            self._rounds.append(event.line(0))
            return
        self._last = event
        if event.captured[0]:
            self._captures.append(event.step + 1)
        if self._pace is not None:
            self._draw(Scene(event), self._pace * (5 if event.captured[0] else 1))

    def _draw(self, scene: Scene, seconds: float) -> None:
        screen = self._live.console
        if not fits(scene.grid, screen.size):
            self._pace = None
            screen.print("The board is larger than this terminal. --watch shows it in a browser.")
            return
        self._live.start()
        self._live.update(picture(scene, self._agent, self._captures, screen.width), refresh=True)
        time.sleep(seconds)

    def summary(self) -> list[str]:
        if self._last is None:
            return self._rounds
        scene = Scene(self._last)
        return [
            f"{self._agent} played seat {scene.tested} of {scene.title}.",
            f"Captures at steps: {', '.join(map(str, self._captures)) or 'none'}",
            *(f"{fact.name}: {fact.truth}{fact.verdict}" for fact in scene.facts()),
        ]
