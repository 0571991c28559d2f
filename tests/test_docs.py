"""The docs are run. Blocks marked `docker` run with the container tests, and `skip` ones never."""

import re
import shlex
import shutil

import pytest
from typer.main import get_command

from pursuit.cli import app
from support.docs import PAGES, ROOT, anchors_of, blocks, pages_with, run_blocks


@pytest.mark.slow
@pytest.mark.parametrize("page", pages_with(""), ids=lambda page: page.name)
def test_a_pages_commands_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")

    run_blocks(page.read_text(), "", tmp_path)


@pytest.mark.parametrize("page", pages_with("skip"), ids=lambda page: page.name)
def test_commands_that_are_not_run_are_at_least_understood(page):
    commands = get_command(app).commands
    skipped = "".join(code for _, mark, code in blocks(page.read_text()) if mark == "skip")
    for line in re.findall(r"^pursuit (.*)", skipped.replace("\\\n", ""), re.MULTILINE):
        name, *arguments = shlex.split(line, comments=True)
        commands[name].make_context(name, arguments)  # raises on an unknown option or a bad value


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    def leads_somewhere(path, anchor):
        file = page.parent / path if path else page
        return file.exists() and (not anchor or anchor in anchors_of(file))

    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())

    assert [link for link in links if not leads_somewhere(*link)] == []


def test_every_command_is_in_the_reference():
    listed = re.findall(r"`(\w+)", (ROOT / "docs/commands.md").read_text())

    assert set(get_command(app).commands) <= set(listed)
