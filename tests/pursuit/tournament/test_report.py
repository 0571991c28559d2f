import gzip
import re
import shutil
import subprocess
from base64 import b64decode

import pytest

from pursuit.tournament.reporting import latex, sheets
from pursuit.tournament.store import reading
from support.browser import chromium, page  # noqa: F401
from support.tournament import CHASER, hold, rows

NAMES = [
    '<img src=x onerror="alert(1)"></td><script>alert(2)</script>',
    '=HYPERLINK("x","y")',
    r"\input{/etc/hostname} 50% & $_#^~",
    "a_name_with_no_spaces_" * 4,
]
LOUD = """
import os, sys

class Loud:
    def act(self, seen):
        print("<script>alert(3)</script> last words", file=sys.stderr)
        os._exit(7)
"""


@pytest.fixture(scope="module")
def held(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    agents = zip(NAMES, ["mine.py", "greedy", "random", "loud.py"])
    keys = {"seed": None, "replays": True, "withdraw_after": 1, "title": NAMES[0]}
    listed = [{"name": name, "agent": agent} for name, agent in agents]
    return hold(folder, {"mine.py": CHASER, "loud.py": LOUD}, agents=listed, **keys), folder / "out"


@pytest.mark.parametrize("width", [1280, 360])
def test_the_report_fits_the_screen_and_shows_names_and_stderr_as_text(held, page, width):  # noqa: F811
    results, out = held
    page.set_viewport_size({"width": width, "height": 800})
    page.goto((out / "report.html").as_uri())

    ranked = [standing.agent for standing in results.standings]
    assert page.locator(".standings tbody .name span").all_text_contents() == ranked
    assert page.locator("script, img").count() == 0
    assert page.locator(".heat tbody td").count() == 4 * 2
    assert "<script>alert(3)</script> last words" in page.inner_text("#faults")
    assert page.evaluate("document.documentElement.scrollWidth") == width
    dots = [dot.bounding_box()["x"] for dot in page.locator(".dot").all()]
    assert dots == sorted(dots) != []


def test_the_report_links_best_worst_and_faulted_runs_to_their_replays(held, page):  # noqa: F811
    results, out = held
    page.goto((out / "report.html").as_uri())

    links = [link.get_attribute("href") for link in page.locator("a.replay").all()]
    records = [standing.record for standing in results.standings]
    runs = [run for one in records for run in (one.best, one.worst) if run]
    runs += [incident.run for one in records for incident in one.incidents]
    assert links == [f"replays/{run.id}.html" for run in runs]
    assert all((out / link).is_file() for link in links)
    assert "differs" not in page.inner_text("main")
    page.locator("#faults a.replay").click()
    page.locator("canvas, svg").first.wait_for()


def test_a_drawn_seed_is_in_the_database_and_nowhere_else(held):
    results, out = held
    with reading(out) as store:
        seed = store.fact("seed").encode()

    def unpacked(file):
        data = file.read_bytes()
        packed = re.findall(rb"H4sI[\w+/]+=*", data)
        return data + b"".join(gzip.decompress(b64decode(part)) for part in packed)

    telling = [file.name for file in out.rglob("*") if file.is_file() and seed in unpacked(file)]
    assert (results.seed, telling) == (None, ["results.sqlite"])
    assert len(seed) > 30


def test_names_stay_text_in_the_tables(held):
    _, out = held

    for name in "standings.csv", "runs.csv", "teams.csv":
        assert {row["agent"] for row in rows(out / name)} == {*NAMES} - {NAMES[1]} | {
            f"'{NAMES[1]}"
        }
    table = (out / "standings.tex").read_text()
    assert r"\textbackslash{}input\{/etc/hostname\} 50\% \& \$\_\#\textasciicircum{}" in table
    assert len({line.count(" & ") for line in table.splitlines() if line.endswith(r"\\")}) == 1


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_the_latex_table_compiles_and_fits_the_page(held, tmp_path):
    shutil.copy(held[1] / "standings.tex", tmp_path)
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}"
    (tmp_path / "paper.tex").write_text(
        preamble + r"\begin{document}\input{standings}\end{document}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "paper.tex"]

    assert b"Overfull" not in subprocess.check_output(command, cwd=tmp_path)


@pytest.mark.parametrize("name", ["=1", "+1", "-x", "@x", " =1", "\t=1", "007", "3-4", "1e5"])
def test_a_name_that_a_spreadsheet_would_interpret_is_marked_as_text(name):
    assert sheets.text(name).startswith("'")


def test_other_names_are_left_alone():
    assert [sheets.text(name) for name in ("a-1.py", "007.py", "x;=1")] == [
        "a-1.py",
        "007.py",
        "x;'=1",
    ]
    assert latex.escaped("run --fast\n[1]") == "run -{}-fast {[}1{]}"
