import textwrap
from typing import Annotated

from typer import Exit, Option

from pursuit.cli import options

_STYLES = {"pass": "green", "warn": "yellow", "fail": "bold red"}


def command(
    agent: options.Agent,
    scenario: options.ScenarioName = "herding",
    seed: options.Seed = None,
    settings: options.Settings = None,
    sandbox: Annotated[bool, Option("--sandbox", help="Run it in a container.")] = False,
    image: Annotated[str | None, Option(help="Run it in a container of this image.")] = None,
    member: options.Member = False,
    as_json: options.AsJson = False,
) -> None:
    """Try an agent under a tournament's rules, and say what to mend. Exits with 1 if it fails."""
    from pursuit.cli import output
    from pursuit.conformance import check
    from pursuit.containers import DEFAULT_IMAGE, Sandbox

    loaded = options.scenario_of(scenario, settings)
    limits = Sandbox(image=image or DEFAULT_IMAGE) if sandbox or image else None
    report = check(agent, loaded, seed, sandbox=limits, member=member)
    if as_json:
        output.print_json(report)
    else:
        for finding in report.findings:
            output.console().print(finding.verdict, style=_STYLES[finding.verdict], end="  ")
            advice = textwrap.wrap(finding.advice, 80, initial_indent="To mend: ")
            lines = [output.printable(finding.detail), *advice]
            print(f"{finding.check:12}", textwrap.indent("\n".join(lines), " " * 19).lstrip())
        verdict = "passed" if report.passed else "failed"
        print(f"{agent} {verdict} in {scenario}, with seed {report.seed}")
    raise Exit(0 if report.passed else 1)
