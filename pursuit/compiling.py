"""Compiling ahead of time, for an image or any other installation that will be read-only."""

from pathlib import Path
from typing import Any

from pursuit.agents.catalogue import AGENTS, BUILT_INS
from pursuit.evaluation import evaluate
from pursuit.launching.specs import BuiltInSpec
from pursuit.launching.warming import warm_up
from pursuit.scenarios import load_scenario
from pursuit.world.compiled import cache_folder
from pursuit.world.scenario import Scenario

# Machine code does not depend on a game's size, so these are as small as they come.
_TINY: list[tuple[str, dict[str, Any]]] = [
    ("herding", {"size": 5, "steps": 3, "radio_loss": 0.1}),
    ("classic", {"size": 3, "steps": 3, "team": "greedy", "reveal_team": True}),
    ("leading", {}),
    ("teaching", {}),
]


def compile_kernels() -> Path:
    """Compile the rules and every built-in agent. Returns the folder that keeps the code."""
    for preset, settings in _TINY:
        scenario = load_scenario(preset, settings)
        names = [name for name, one in BUILT_INS.items() if scenario.rules.game in one.targets]
        _compile(scenario, names)
    _compile(load_scenario("herding", {"size": 5, "steps": 3, "candidates": "none"}), ["adhoc"])
    return cache_folder()


def _compile(scenario: Scenario, names: list[str]) -> None:
    warm_up(scenario, [BuiltInSpec(name, name) for name in names])
    evaluate(scenario, [name for name in names if name in AGENTS], runs=1, seed="rehearsal")
