"""Arguments that the broker, the world and the agent share."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Option

LOOPBACK = "tcp://127.0.0.1:5555"

Bind = Annotated[str, Option(metavar="ADDRESS", help="Where the broker listens.")]
Connect = Annotated[
    str | None, Option(metavar="ADDRESS", envvar="PURSUIT_CONNECT", help="The broker to join.")
]
Tokens = Annotated[
    Path | None,
    Option(metavar="DIR", help="The tokens to admit, or else PURSUIT_TOKEN_WORLD and _0 to _3."),
]
TokenFile = Annotated[
    Path | None,
    Option(metavar="FILE", help="The token to show, or else PURSUIT_TOKEN or PURSUIT_TOKEN_FILE."),
]
Key = Annotated[
    Path | None, Option(metavar="FILE", help="A .key file from `pursuit keys`, to encrypt with.")
]
PrivateNetwork = Annotated[
    bool,
    Option("--private-network", help="Listen unencrypted on a network that only players reach."),
]
Patience = Annotated[
    float,
    Option(min=1, envvar="PURSUIT_PATIENCE", help="Seconds of silence before giving up, or inf."),
]


def narrate() -> None:
    """Tell what happens on stderr."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("pursuit").setLevel(logging.INFO)
