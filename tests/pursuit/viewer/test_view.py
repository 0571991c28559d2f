import shutil
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from PIL import Image, ImageSequence
from typer.testing import CliRunner

from pursuit import PursuitError
from pursuit.cli import app
from pursuit.viewer import write_gif
from pursuit.viewer.canvas import Colours
from support.recordings import believer, recorded

FORMAT_1 = Path(__file__).parents[1] / "recording" / "format-1.rec"


def view(*arguments):
    return CliRunner().invoke(app, ["view", *map(str, arguments)], catch_exceptions=False).stdout


def test_view_opens_the_page_that_out_would_write(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    view(FORMAT_1, "--out", tmp_path / "match.html")
    assert opened == []

    printed = Path(view(FORMAT_1).strip())

    assert [Path(url2pathname(urlsplit(url).path)) for url in opened] == [printed]
    assert printed.read_bytes() == (tmp_path / "match.html").read_bytes()


@pytest.mark.parametrize(
    ("out", "steps", "problem"),
    [
        ("match.mp4", ":", "must end in .html or .gif"),
        ("missing/match.html", ":", "cannot write"),
        ("match.gif", "5", "FROM:TO"),
        ("match.gif", "90:", "no step is in that range"),
        ("recording.html", ":", "would overwrite the recording"),
    ],
)
def test_bad_options_are_clear_errors(tmp_path, out, steps, problem):
    record = shutil.copy(FORMAT_1, tmp_path / "recording.html")
    with pytest.raises(PursuitError, match=problem):
        view(record, "--out", tmp_path / out, "--steps", steps)

    assert list(tmp_path.iterdir()) == [record]
    assert record.read_bytes() == FORMAT_1.read_bytes()


def test_a_gif_shows_the_prey_where_it_was_at_each_step(tmp_path):
    recording = recorded(tmp_path / "m.rec", steps=12)
    view(tmp_path / "m.rec", "--out", tmp_path / "m.gif", "--steps", "2:8", "--pace", "0.1")

    with Image.open(tmp_path / "m.gif") as gif:
        assert (gif.size, gif.n_frames, gif.info["duration"]) == ((660, 400), 6, 100)
        for picture, (x, y) in zip(ImageSequence.Iterator(gif), recording.before[2:, 4]):
            centre = 16 + (x + 0.5) * 368 / 7, 16 + (6.5 - y) * 368 / 7
            assert picture.convert("RGB").getpixel(centre) == Colours.PREY


def test_a_gif_takes_any_names_and_grid(tmp_path):
    agent = believer(team={f"{n}\n☃" * 99: 0.01 for n in range(50)})
    recording = recorded(
        tmp_path / "m.rec", agent, "classic", label="W" * 999, size="3x90", steps=2
    )
    write_gif(recording, tmp_path / "m.gif", size=200)

    with Image.open(tmp_path / "m.gif") as gif:
        assert (gif.size, gif.n_frames) == ((330, 200), 3)
