"""Arguments that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from pursuit.protocols.errors import PursuitError

if TYPE_CHECKING:
    from pursuit.world.scenario import Scenario

AGENT_HELP = (
    "A built-in name (see `pursuit list`), FILE.py[:Class], a module, a command or an image."
)

Agent = Annotated[str, Argument(metavar="AGENT", help=AGENT_HELP)]
ScenarioName = Annotated[
    str, Argument(metavar="SCENARIO", help="A preset (see `pursuit list`) or a TOML file.")
]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a scenario's setting.")
]
Seed = Annotated[
    str | None, Option(metavar="N", help="Any number or text. By default, 128 random bits.")
]
Workers = Annotated[int, Option(min=1, max=1024, help="Processes that share the runs.")]
Record = Annotated[Path | None, Option(metavar="FILE", help="Record it, for `pursuit view`.")]
Member = Annotated[bool, Option("--member", help="Brief the agent with the team's secret.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON document.")]


def scenario_of(name: str, settings: list[str] | None) -> "Scenario":
    from pursuit.scenarios import load_scenario, parse_settings

    if Path(name).suffix in (".py", ".js", ".java"):
        raise PursuitError(f"{name} is not a scenario. An agent is named with --agent {name}")
    return load_scenario(name, parse_settings(settings or []))
