import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PYTHON = sys.executable, "-B", "-c"
CALLEE = """
from pursuit.world.compiled import kernel

@kernel
def callee():
    return {}
"""
CALLER = """
from pursuit.world.callee import callee
from pursuit.world.compiled import kernel

@kernel
def caller():
    return callee()
"""
REPORT = "from pursuit.world.caller import caller; print(caller(), len(caller.stats.cache_hits))"


@pytest.fixture
def world(tmp_path, monkeypatch):
    """A copy of the package to add kernels to, with a cache of its own."""
    monkeypatch.setenv("PURSUIT_CACHE", str(tmp_path / "cache"))
    copy = shutil.copytree(Path(__file__).parents[2] / "world", tmp_path / "pursuit/world")
    (tmp_path / "pursuit/__init__.py").touch()
    return copy


def test_the_cache_is_used_until_a_callee_in_another_file_changes(tmp_path, world):
    (world / "caller.py").write_text(CALLER)

    def result_and_hits(returned):
        (world / "callee.py").write_text(CALLEE.format(returned))
        return subprocess.check_output([*PYTHON, REPORT], cwd=tmp_path, text=True).split()

    assert result_and_hits(1) == ["1", "0"]
    assert result_and_hits(1) == ["1", "1"]
    assert result_and_hits(2) == ["2", "0"]


RACER = """
import sys, time
from numba.core.caching import IndexDataCacheFile as File
from pursuit.world.same import same

def dawdle(self, overloads, save=File._save_index):
    time.sleep(1)  # between choosing a file's number and claiming it
    save(self, overloads)

File._save_index = dawdle
same(eval(sys.argv[1]))
"""
SAME = "from pursuit.world.compiled import kernel\n@kernel\ndef same(value):\n    return value"


def test_processes_that_compile_at_once_do_not_overwrite_each_others_code(tmp_path, world):
    (world / "same.py").write_text(SAME)
    racers = [subprocess.Popen([*PYTHON, RACER, value], cwd=tmp_path) for value in ("1", "1.5")]
    assert [racer.wait() for racer in racers] == [0, 0]

    report = (
        "from pursuit.world.same import *; print(same(2), same(2.5), len(same.stats.cache_hits))"
    )
    assert subprocess.check_output([*PYTHON, report], cwd=tmp_path) == b"2 2.5 2\n"
