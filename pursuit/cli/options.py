"""Arguments that several commands share."""

from typing import Annotated

from typer import Argument, Option

AGENT_HELP = (
    "A built-in name (see `pursuit list`), FILE.py[:Class], a module, a command or an image."
)

ScenarioName = Annotated[
    str, Argument(metavar="SCENARIO", help="A preset (see `pursuit list`) or a TOML file.")
]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a scenario's setting.")
]
Seed = Annotated[str | None, Option(metavar="N", help="By default, 128 random bits.")]
Workers = Annotated[int, Option(min=1, max=1024, help="Processes that share the runs.")]
Member = Annotated[bool, Option("--member", help="Brief the agent with the team's secret.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON document.")]
