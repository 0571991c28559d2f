import json
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PARTS = "protocols", "broker", "world", "agents"
pytestmark = pytest.mark.slow


def run(*command, **options):
    return subprocess.check_output(list(map(str, command)), text=True, **options)


@pytest.fixture(scope="module", params=["true", "false"], ids=["symlinks", "no symlinks"])
def wheel(request, tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone")
    run("git", "clone", "-q", "-c", f"core.symlinks={request.param}", ROOT, clone)
    run(sys.executable, "-m", "build", clone)  # by way of the sdist
    return next(clone.glob("dist/*.whl"))


def played_after_installing(source, folder):
    venv.create(folder / "venv", with_pip=True)
    # The dependencies are borrowed, to save installing them again.
    (packages,) = folder.glob("venv/lib/*/site-packages")
    run(folder / "venv/bin/pip", "install", "-q", "--no-deps", source)
    borrowed = {sysconfig.get_path("purelib"), str(Path(pytest.__file__).parents[1])}
    (packages / "borrowed.pth").write_text("\n".join(borrowed))
    printed = run(folder / "venv/bin/pursuit", "play", "--seed", 7, "--json", cwd=folder)
    return json.loads(printed)["results"][0]


def test_the_wheel_holds_every_module_and_data_file(wheel):
    tracked = run("git", "ls-tree", "-r", "--name-only", "HEAD", "pursuit", *PARTS, cwd=ROOT)
    expected = {f"pursuit/{name.removeprefix('pursuit/')}" for name in tracked.splitlines()}
    expected -= {f"pursuit/{part}" for part in PARTS}

    assert {name for name in zipfile.ZipFile(wheel).namelist() if "-info/" not in name} == expected


def test_play_works_from_a_wheel(wheel, tmp_path):
    result = played_after_installing(wheel, tmp_path)

    assert result["mean"] > 0
    assert not result["faults"]


def test_play_works_from_a_git_url(tmp_path):
    assert played_after_installing(f"git+file://{ROOT}", tmp_path)["mean"] > 0
