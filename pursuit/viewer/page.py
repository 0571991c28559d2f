"""The page as one file: static/index.html, with its styles, its scripts and a match put inside."""

import gzip
import re
from base64 import b64encode
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import msgspec

from pursuit.protocols.errors import PursuitError
from pursuit.recording.reader import Recording
from pursuit.viewer.frames import frames_of, stage_of

MOST_STEPS = 100_000
EVERY_STEP = slice(None)
_SLOT = '<script id="match" type="application/gzip">'


def write_page(
    recording: Recording, path: str | Path, *, seed: bool = True, steps: slice = EVERY_STEP
) -> None:
    """Write a page that works offline. Without `seed`, the page does not hold the run's seed."""
    match = {
        "stage": stage_of(recording.header, seed),
        "frames": frames_of(recording, steps, MOST_STEPS),
    }
    data = b64encode(gzip.compress(msgspec.json.encode(match), compresslevel=4, mtime=0))
    save(path, empty_page().replace(_SLOT, _SLOT + data.decode()).encode())


def save(path: str | Path, content: bytes) -> None:
    try:
        Path(path).write_bytes(content)
    except OSError as error:
        raise PursuitError(f"cannot write {path}: {error.strerror}") from None


@cache
def empty_page() -> str:
    """With no match inside, the page asks the server that sent it for one."""
    page = _static("index.html")
    page = re.sub(r'<link rel="stylesheet" href="(.+?)">', _inlined("style"), page)
    page = re.sub(r'<script src="(.+?)"></script>', _inlined("script"), page)
    scripts = re.findall(r"<script>(.*?)</script>", page, re.DOTALL)
    hashes = [f"'sha256-{b64encode(sha256(one.encode()).digest()).decode()}'" for one in scripts]
    return page.replace("script-src 'self'", f"script-src {' '.join(hashes)}")


def _inlined(tag: str) -> Callable[[re.Match[str]], str]:
    return lambda link: f"<{tag}>{_static(link[1])}</{tag}>"


def _static(name: str) -> str:
    return files(__package__).joinpath("static", name).read_text(encoding="utf-8")
