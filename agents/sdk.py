"""Connecting a Python agent to a world. Imports neither NumPy nor Numba."""

import os
from functools import partial

from pursuit.agents.responder import Crew, Individuals, hello_of, respond
from pursuit.broker.client import attend
from pursuit.protocols.errors import PursuitError


def run_agent(
    agent_class: type, connect: str | None = None, token: str | None = None, patience: float = 10.0
) -> None:
    """Play until the world says bye. The defaults are PURSUIT_CONNECT and PURSUIT_TOKEN."""
    serve(Individuals(agent_class), connect, token, patience)


def serve(crew: Crew, connect: str | None, token: str | None, patience: float = 10.0) -> None:
    connect = connect or os.environ.get("PURSUIT_CONNECT")
    token = token or os.environ.get("PURSUIT_TOKEN")
    if not (connect and token):
        raise PursuitError("an agent needs the broker's address and a token to connect")
    attend(connect, hello_of(crew, token), partial(respond, crew), patience)
