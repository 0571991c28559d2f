from typing import Annotated, Literal

from typer import Option

from pursuit.cli import options
from pursuit.cli.collector import collect_less


def command(
    agent: Annotated[list[str], Option(help=f"{options.AGENT_HELP} Repeat it to compare.")],
    scenario: options.ScenarioName = "herding",
    runs: Annotated[int, Option(min=1, help="Runs for each agent.")] = 100,
    seed: options.Seed = None,
    settings: options.Settings = None,
    workers: options.Workers = 1,
    transport: Annotated[
        Literal["auto", "inline", "zmq"],
        Option(help="Who gets a process: agents that are not built in, nobody, or everybody."),
    ] = "auto",
    member: options.Member = False,
    inference: Annotated[bool, Option(help="Score the beliefs that agents publish.")] = True,
    as_json: options.AsJson = False,
) -> None:
    """Score agents over many runs, each meeting the same teams, starts and noise."""
    from pursuit.cli import output

    loaded = options.scenario_of(scenario, settings)

    from pursuit.evaluation import evaluate

    apart = transport != "inline"
    if apart:
        collect_less()
    # A bar would draw over the prompt of an inline agent's debugger.
    with output.progress_bar("Playing", runs * len(agent), wanted=apart) as progress:
        evaluation = evaluate(
            loaded,
            agent,
            runs,
            seed,
            workers=workers,
            transport=transport,
            member=member,
            inference=inference,
            progress=progress,
        )
    output.print_faults(evaluation)
    (output.print_json if as_json else output.print_evaluation)(evaluation)
