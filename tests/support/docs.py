"""The code blocks of the docs. One marked `file=NAME` is a file that later commands use."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(text):
    """Each block's language, mark and text."""
    return re.findall(r"^```(\w*) ?(.*)\n((?s:.*?))^```$", text, re.MULTILINE)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def pages_with(mark):
    return [page for page in PAGES if f"```sh {mark}".strip() in page.read_text().splitlines()]


def run_blocks(text, wanted, folder, settings=()):
    """Run the `sh` blocks whose mark is `wanted`, in order."""
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    variables = {**os.environ, **dict(settings), "PATH": path}
    for language, mark, code in blocks(text):
        if mark.startswith("file="):
            file = folder / mark.removeprefix("file=")
            file.parent.mkdir(exist_ok=True)
            file.write_text(code)
        elif (language, mark) == ("sh", wanted):
            done = subprocess.run(
                ["bash", "-ec", code], cwd=folder, env=variables, capture_output=True, text=True
            )
            assert done.returncode == 0, f"{code}\n{done.stdout}\n{done.stderr}"
