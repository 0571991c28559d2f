import os
import shutil
import subprocess
import sys
from pathlib import Path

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


def test_the_cache_is_used_until_a_callee_in_another_file_changes(tmp_path):
    package = tmp_path / "pursuit"
    shutil.copytree(Path(__file__).parents[2] / "world", package / "world")
    (package / "__init__.py").touch()
    (package / "world/caller.py").write_text(CALLER)

    def result_and_hits(returned):
        (package / "world/callee.py").write_text(CALLEE.format(returned))
        variables = {**os.environ, "PURSUIT_CACHE": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-c", REPORT]
        return subprocess.check_output(command, cwd=tmp_path, env=variables, text=True).split()

    assert result_and_hits(1) == ["1", "0"]
    assert result_and_hits(1) == ["1", "1"]
    assert result_and_hits(2) == ["2", "0"]
