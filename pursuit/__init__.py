"""Ad hoc teamwork in the pursuit game.

The names that an agent needs are imported here. The others load on first use, so that an agent's
process never pays for Numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pursuit.protocols.briefing import Briefing
from pursuit.protocols.errors import PursuitError
from pursuit.protocols.grid import Cell, Grid, Move
from pursuit.protocols.language import Air
from pursuit.protocols.observation import Belief, Observation
from pursuit.protocols.repeated import History

if TYPE_CHECKING:
    from pursuit.agents.awaiting import run_agent_async
    from pursuit.agents.sdk import run_agent
    from pursuit.evaluation import evaluate, play
    from pursuit.recording import read_recording
    from pursuit.scenarios import load_scenario
    from pursuit.tournament import run_tournament

__all__ = [
    "Air",
    "Belief",
    "Briefing",
    "Cell",
    "Grid",
    "History",
    "Move",
    "Observation",
    "PursuitError",
    "evaluate",
    "load_scenario",
    "play",
    "read_recording",
    "run_agent",
    "run_agent_async",
    "run_tournament",
]

_HOMES = {
    "evaluate": "evaluation",
    "play": "evaluation",
    "load_scenario": "scenarios",
    "read_recording": "recording",
    "run_agent": "agents.sdk",
    "run_agent_async": "agents.awaiting",
    "run_tournament": "tournament",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pursuit' has no attribute {name!r}")
    return getattr(import_module(f"pursuit.{_HOMES[name]}"), name)
