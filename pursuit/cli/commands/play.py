import sys
from typing import Annotated

from typer import Option

from pursuit.cli import options
from pursuit.cli.collector import collect_less
from pursuit.cli.watching import Audience


def command(
    *,
    scenario: options.ScenarioName = "herding",
    agent: Annotated[
        str | None,
        Option(help=f"{options.AGENT_HELP} By default adhoc, or optimal in a two-predator game."),
    ] = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    run: Annotated[int, Option(min=0, max=2**31, help="Which of `evaluate`'s runs to play.")] = 0,
    pace: Annotated[float, Option(min=0, max=60, help="Seconds a step, in a terminal.")] = 0.12,
    member: options.Member = False,
    audience: Audience,
    as_json: options.AsJson = False,
) -> None:
    """Play one match, with each predator in a process of its own."""
    from pursuit.cli import output

    loaded = options.scenario_of(scenario, settings)

    from pursuit.evaluation import default_agent, play
    from pursuit.terminal import Commentary

    collect_less()
    agent = agent or default_agent(loaded)
    commentary = Commentary(agent, output.console(), pace if sys.stdout.isatty() else None)
    watcher = None if as_json else commentary
    with audience.sinks(loaded) as sinks:
        with commentary:
            evaluation = play(
                loaded, agent, seed, run=run, member=member, watcher=watcher, sinks=sinks
            )
        output.print_faults(evaluation)
        if as_json:
            output.print_json(evaluation)
        else:
            (result,) = evaluation.results
            score = f"Score: {result.scores[0]} {loaded.unit}" + ", by forfeit" * result.forfeits
            print(*commentary.summary(), f"{score}. Seed: {evaluation.seed}", sep="\n")
