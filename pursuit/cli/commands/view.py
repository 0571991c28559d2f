import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pursuit.protocols.errors import PursuitError


def command(
    record: Annotated[Path, Argument(metavar="RECORD", help="A file from `play --record`.")],
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write FILE.html or FILE.gif, and open nothing.")
    ] = None,
    steps: Annotated[str, Option(metavar="FROM:TO", help="Show only these steps.")] = ":",
    seed: Annotated[bool, Option(help="Whether the page gives the run's seed.")] = True,
    pace: Annotated[float, Option(min=0.02, max=60, help="Seconds a step, in a GIF.")] = 0.2,
    size: Annotated[int, Option(min=200, max=1200, help="A GIF's height in pixels.")] = 400,
) -> None:
    """Replay a recording in a browser, or write it as a page or a GIF."""
    import webbrowser
    from tempfile import mkdtemp

    from pursuit.recording import read_recording
    from pursuit.viewer import write_gif, write_page

    chosen = _range(steps)
    if out and out.suffix.lower() not in (".html", ".htm", ".gif"):
        raise PursuitError(f"--out must end in .html or .gif, not {out.name!r}")
    recording = read_recording(record)
    page = out or Path(mkdtemp(prefix="pursuit-"), f"{record.stem}.html")
    if page.exists() and page.samefile(record):
        raise PursuitError(f"--out would overwrite the recording {record}")
    if page.suffix.lower() == ".gif":
        write_gif(recording, page, steps=chosen, pace=pace, size=size)
    else:
        write_page(recording, page, seed=seed, steps=chosen)
    print(page, flush=True)
    if not out:
        webbrowser.open(page.as_uri())


def _range(text: str) -> slice:
    if not (bounds := re.fullmatch(r"(\d{0,9}):(\d{0,9})", text.strip())):
        raise PursuitError(f"write --steps as FROM:TO, such as 0:50, not {text!r}")
    return slice(*(int(bound) if bound else None for bound in bounds.groups()))
