from pursuit.cli import options, wiring


def command(
    agent: options.Agent,
    connect: wiring.Connect = None,
    token_file: wiring.TokenFile = None,
    key: wiring.Key = None,
    patience: wiring.Patience = 60,
) -> None:
    """Connect one agent to a broker, and play until the world is done."""
    from pursuit.agents.sdk import reach
    from pursuit.launching.serve import connect_agent
    from pursuit.launching.specs import parse_agent

    wiring.narrate()
    connect_agent(parse_agent(agent), *reach(connect, key=key, token_file=token_file), patience)
