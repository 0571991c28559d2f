import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from pursuit.cli import options
from pursuit.protocols.errors import PursuitError

if TYPE_CHECKING:
    from pursuit.analysis import Measures
    from pursuit.repeated import Solution

Subject = Annotated[
    str,
    Argument(metavar="SCENARIO", help="A preset, a TOML file, or a Python file with `domains`."),
]


def command(
    subject: Subject = "herding",
    settings: options.Settings = None,
    samples: Annotated[int, Option(help="States to draw for each team or domain.")] = 1000,
    seed: options.Seed = None,
    model: Annotated[
        list[str] | None,
        Option(help="A team or suite that the agent expects. Repeatable; by default the paper's."),
    ] = None,
    suites: Annotated[bool, Option("--suites", help="Give TeamK for each suite.")] = False,
    solve: Annotated[bool, Option("--solve", help="Solve leading or teaching instead.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Measure what an agent knows of its team and its world, and how much the team reacts to it."""
    from contextlib import redirect_stdout

    from pursuit.analysis import load_domains, measure
    from pursuit.cli import output
    from pursuit.evaluation import seed_text
    from pursuit.scenarios import settings_of

    seed = seed_text(seed)
    document: dict[str, object] = {"seed": seed, "samples": samples}
    if subject.lower().endswith(".py"):
        if settings or model or suites or solve:
            raise PursuitError("--set, --model, --suites and --solve are for scenarios only")
        with redirect_stdout(sys.stderr):
            rows = {
                name: measure(one, samples, seed) for name, one in load_domains(subject).items()
            }
    else:
        from pursuit.analysis.scenarios import analyze, analyze_suites
        from pursuit.repeated import solution_of

        scenario = options.scenario_of(subject, settings)
        if solve:
            (output.print_json if as_json else _print_solution)(solution_of(scenario))
            return
        document["scenario"] = settings_of(scenario)
        if suites:
            rows = analyze_suites(scenario, models=model or (), samples=samples, seed=seed)
        else:
            rows = analyze(
                scenario, models=model or (), samples=samples, seed=seed, progress=output.tell
            )
    if as_json:
        output.print_json(document | {"measures": rows})
    else:
        _print_measures(rows)
        print(f"seed {seed}")


def _print_measures(rows: "dict[str, Measures]") -> None:
    from pursuit.cli.output import print_table

    heads = {
        "team_k": "TeamK",
        "trans_k": "TransK",
        "reward_k": "RewardK",
        "reactivity": "Reactivity",
    }
    shown = [field for field in heads if any(getattr(row, field) for row in rows.values())]
    print_table(
        ["", *(heads[field] for field in shown)],
        [[name, *(str(getattr(row, f) or "-") for f in shown)] for name, row in rows.items()],
    )


def _print_solution(solution: "Solution") -> None:
    from itertools import groupby

    from pursuit.cli.output import print_table

    names = solution.behaviours
    print_table(
        ["payoff", *(names if solution.plan else ["alone"])],
        [[name, *(f"{p:.3f}" for p in row)] for name, row in zip(names, solution.payoffs)],
    )
    if solution.plan:
        stretches = (f"{name} x{len(list(run))}" for name, run in groupby(solution.plan))
        print(f"the teammate starts by expecting {solution.opening}")
        print("best plan:", ", then ".join(stretches))
    print(f"expected total payoff: optimal {solution.optimal:.3f}, myopic {solution.myopic:.3f}")
