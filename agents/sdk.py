"""Connecting a Python agent to a world. Imports neither NumPy nor Numba."""

import os
from functools import cache
from pathlib import Path
from typing import BinaryIO

import msgspec

from pursuit.agents.responder import Crew, Individuals, hello_of, responder
from pursuit.broker.client import PATIENCE, Respond, attend
from pursuit.broker.keys import Credentials, load_credentials
from pursuit.broker.lines import as_line
from pursuit.protocols.errors import PursuitError
from pursuit.protocols.messages import Bye, Hello, ToAgent, Welcome

STDIO = "stdio"
"""The address of a world that is at the other end of stdin and stdout."""


def run_agent(
    agent_class: type,
    connect: str | None = None,
    token: str | None = None,
    *,
    key: Path | str | None = None,
    patience: float | None = None,
) -> None:
    """Play until the world says bye, or until the broker is silent for `patience` seconds.

    The defaults come from PURSUIT_CONNECT, PURSUIT_TOKEN and PURSUIT_PATIENCE.
    """
    serve(Individuals(agent_class), *reach(connect, token, key), patience or default_patience())


def default_patience() -> float:
    return float(os.environ.get("PURSUIT_PATIENCE") or PATIENCE)


def reach(
    connect: str | None = None,
    token: str | None = None,
    key: Path | str | None = None,
    token_file: Path | None = None,
) -> tuple[str, Credentials]:
    """The address to connect to and what to show there, with the environment filling gaps."""
    if not (address := connect or os.environ.get("PURSUIT_CONNECT")):
        raise PursuitError("no broker to connect to: give --connect, or set PURSUIT_CONNECT")
    if token or address == STDIO:
        return address, Credentials(token or "")
    return address, load_credentials(token_file, key)


def serve(crew: Crew, address: str, credentials: Credentials, patience: float) -> None:
    if isinstance(crew, Individuals) and crew.awaits and address != STDIO:
        import asyncio  # which a plain agent need not pay for

        from pursuit.agents.awaiting import attend_async

        asyncio.run(attend_async(crew, address, credentials, patience))
    else:
        answer(hello_of(crew), responder(crew), address, credentials, patience)


def answer(
    hello: Hello, respond: Respond, address: str, credentials: Credentials, patience: float
) -> None:
    if address == STDIO:
        _answer_lines(hello, respond)
    else:
        attend(address, credentials, hello, respond, patience)


@cache
def claim_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Keep stdin and stdout for messages. The agent then reads nothing, and prints to stderr."""
    channel = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return channel


def _answer_lines(hello: Hello, respond: Respond) -> None:
    decoder: msgspec.json.Decoder[ToAgent] = msgspec.json.Decoder(ToAgent)
    requests, replies = claim_stdio()
    replies.write(b"\n" + as_line(hello))
    replies.flush()
    for message in map(decoder.decode, requests):
        if isinstance(message, Bye):
            return
        if not isinstance(message, Welcome) and (reply := respond(message)):
            replies.write(as_line(reply))
            replies.flush()
