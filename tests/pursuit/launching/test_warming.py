import subprocess
import sys

import pytest

# This process stalls in the first rehearsal, so only another can compile the rest.
STALLED = """
import time, psutil
from pursuit import load_scenario
from pursuit.agents.built_in import Recipe
from pursuit.launching.specs import parse_agent
from pursuit.launching.warming import warm_up
from pursuit.world import matches
from pursuit.world.compiled import cache_folder

def stall(recipe, briefings):
    while not list(cache_folder().glob("*/matches._advance-*.nbc")):
        time.sleep(0.1)

Recipe.rehearse = stall
warm_up(load_scenario("classic"), [parse_agent("random")])
print(len(matches._advance.stats.cache_hits), len(psutil.Process().children()))
"""


@pytest.mark.timeout(120)
def test_a_second_process_shares_the_compiling_and_then_goes(tmp_path, monkeypatch):
    monkeypatch.setenv("PURSUIT_CACHE", str(tmp_path))

    assert subprocess.check_output([sys.executable, "-c", STALLED], text=True) == "1 0\n"
