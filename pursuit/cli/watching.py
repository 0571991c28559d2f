"""`--record` and `--watch`, for every command that plays a match."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING, Annotated

from typer import Option

from pursuit.cli import options

if TYPE_CHECKING:
    from pursuit.recording.sinks import Sink
    from pursuit.world.scenario import Scenario

_UNATTENDED_SECONDS = 10
_LINGER_HELP = (
    "How long --watch serves after the match. By default, until Ctrl-C in a terminal and "
    f"{_UNATTENDED_SECONDS} s elsewhere."
)


@dataclass(frozen=True)
class Audience:
    record: options.Record = None
    watch: Annotated[bool, Option("--watch", help="Follow the match in a browser.")] = False
    watch_at: Annotated[
        str | None,
        Option(metavar="HOST:PORT", help="Where to serve --watch. By default, on 127.0.0.1."),
    ] = None
    linger: Annotated[float | None, Option(min=0, metavar="SECONDS", help=_LINGER_HELP)] = None

    @contextmanager
    def sinks(self, scenario: "Scenario") -> Iterator[list["Sink"]]:
        """Report the result inside the block: leaving it lingers."""
        from pursuit.recording.recorder import recordable
        from pursuit.recording.sinks import FileSink

        live = self.watch or self.watch_at
        if self.record or live:
            recordable(scenario)
        files: list[Sink] = [FileSink(self.record)] if self.record else []
        if live:
            with self._live_view() as view:
                yield [*files, view]
        else:
            yield files

    @contextmanager
    def _live_view(self) -> Iterator["Sink"]:
        import webbrowser

        from pursuit.viewer.live import LOOPBACK, LiveView

        attended = sys.stdout.isatty()
        with LiveView(self.watch_at or LOOPBACK) as view:
            print(f"Watch at {view.url}", file=sys.stderr, flush=True)
            if attended and not self.watch_at:
                threading.Thread(target=webbrowser.open, args=(view.url,), daemon=True).start()
            yield view
            default = inf if attended else _UNATTENDED_SECONDS
            _linger(min(threading.TIMEOUT_MAX, default if self.linger is None else self.linger))


def _linger(seconds: float) -> None:
    if not seconds:
        return
    sys.stdout.flush()
    # The match is over and reported, so being stopped now is no failure.
    with suppress(KeyboardInterrupt, SystemExit):
        until = f"for {seconds:g} s, or " if seconds < threading.TIMEOUT_MAX else ""
        print(f"The live view stays open {until}until Ctrl-C.", file=sys.stderr, flush=True)
        threading.Event().wait(seconds)
