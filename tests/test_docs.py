"""The docs are run. A block marked `file=NAME` is saved first; one marked `skip` is left out."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"^```(\w*) ?(.*)\n((?s:.*?))^```$", page.read_text(), re.MULTILINE)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(block[:2] == ("sh", "") for block in blocks(page))],
    ids=lambda page: page.name,
)
def test_a_pages_commands_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    variables = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for language, mark, text in blocks(page):
        if mark.startswith("file="):
            (tmp_path / mark.removeprefix("file=")).write_text(text)
        elif (language, mark) == ("sh", ""):
            done = subprocess.run(
                ["bash", "-ec", text], cwd=tmp_path, env=variables, capture_output=True, text=True
            )
            assert done.returncode == 0, f"{text}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())

    assert [target for target in targets if not (page.parent / target).exists()] == []
