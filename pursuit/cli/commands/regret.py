from typing import Annotated

from typer import Option

from pursuit.cli import options


def command(
    agent: Annotated[str, Option(help=options.AGENT_HELP)],
    scenario: options.ScenarioName = "classic",
    runs: Annotated[int, Option(min=2, help="Runs to play.")] = 100,
    seed: options.Seed = None,
    settings: options.Settings = None,
    workers: options.Workers = 1,
    as_json: options.AsJson = False,
) -> None:
    """Score an agent against the exact best response, on a small classic grid."""
    from pursuit.cli import output
    from pursuit.regret import measure_regret

    loaded = options.scenario_of(scenario, settings)
    with output.progress_bar("Playing", runs) as progress:
        found = measure_regret(loaded, agent, runs, seed, workers=workers, progress=progress)
    if as_json:
        output.print_json(found)
    else:
        print(
            f"{found.agent}: {found.mean:.3f} ± {found.stderr:.3f} steps = optimum"
            f" {found.optimum:.3f} + regret {found.regret:.3f} (counted {found.counted:.2f};"
            f" {runs} runs, seed {found.seed})"
        )
