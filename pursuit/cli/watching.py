"""`--record` and `--watch`, for every command that plays a match."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from pursuit.recording.sinks import Sink
    from pursuit.world.scenario import Scenario

_UNATTENDED_SECONDS = 10

Record = Annotated[
    Path | None, Option("--record", metavar="FILE", help="Record the match, for `pursuit view`.")
]
Watch = Annotated[bool, Option("--watch", help="Follow the match in a browser.")]
WatchAt = Annotated[
    str | None,
    Option(
        metavar="HOST:PORT", help="Where to serve --watch. By default, a free port on 127.0.0.1."
    ),
]
Linger = Annotated[
    float | None,
    Option(
        min=0,
        metavar="SECONDS",
        help="How long --watch serves after the match. By default, until Ctrl-C in a terminal "
        f"and {_UNATTENDED_SECONDS} s elsewhere.",
    ),
]


@contextmanager
def audience(
    scenario: "Scenario",
    record: Path | None,
    watch: bool,
    watch_at: str | None,
    linger: float | None,
) -> Iterator[list["Sink"]]:
    """Yields a recorder's sinks. Report the result inside the block: leaving it lingers."""
    import webbrowser

    from pursuit.recording.recorder import recordable
    from pursuit.recording.sinks import FileSink

    if record or watch or watch_at:
        recordable(scenario)
    sinks: list[Sink] = [FileSink(record)] if record else []
    if not (watch or watch_at):
        yield sinks
        return
    from pursuit.viewer.live import LOOPBACK, LiveView

    attended = sys.stdout.isatty()
    with LiveView(watch_at or LOOPBACK) as view:
        print(f"Watch at {view.url}", file=sys.stderr, flush=True)
        if attended and not watch_at:
            threading.Thread(target=webbrowser.open, args=(view.url,), daemon=True).start()
        yield [*sinks, view]
        default = threading.TIMEOUT_MAX if attended else _UNATTENDED_SECONDS
        _linger(default if linger is None else min(threading.TIMEOUT_MAX, linger))


def _linger(seconds: float) -> None:
    if not seconds:
        return
    sys.stdout.flush()
    # The match is over and reported, so being stopped now is no failure.
    with suppress(KeyboardInterrupt, SystemExit):
        until = f"for {seconds:g} s, or " if seconds < threading.TIMEOUT_MAX else ""
        print(f"The live view stays open {until}until Ctrl-C.", file=sys.stderr, flush=True)
        threading.Event().wait(seconds)
