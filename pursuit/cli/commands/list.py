from pursuit.cli import options


def command(as_json: options.AsJson = False) -> None:
    """Show the built-in scenarios, agents and teams."""
    from pursuit.agents.catalogue import AGENTS
    from pursuit.agents.suites import SUITES, TEAMMATES
    from pursuit.cli.output import print_json
    from pursuit.scenarios import PRESETS

    sections = {
        "scenarios": {name: summary for name, (_, summary) in PRESETS.items()},
        "agents": {name: f"{a.summary} [{', '.join(a.targets)}]" for name, a in AGENTS.items()},
        "teams": {name: f"{team.summary} [{team.game}]" for name, team in TEAMMATES.items()},
        "suites": {name: ", ".join(suite.teams) for name, suite in SUITES.items()},
    }
    if as_json:
        print_json(sections)
        return
    for title, entries in sections.items():
        print(title.capitalize(), *(f"  {n:<23} {text}" for n, text in entries.items()), sep="\n")
