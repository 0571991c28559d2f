import resource
import sys
from typing import Annotated

from typer import Option

from pursuit.cli import wiring
from pursuit.protocols.errors import PursuitError


def command(
    bind: wiring.Bind = wiring.LOOPBACK,
    tokens: wiring.Tokens = None,
    key: wiring.Key = None,
    private_network: wiring.PrivateNetwork = False,
    patience: wiring.Patience = 60,
    memory: Annotated[int, Option(min=128, metavar="MB", help="The most it may take.")] = 512,
    probe: Annotated[
        str | None, Option(metavar="ADDRESS", help="Only check that a broker answers there.")
    ] = None,
) -> None:
    """Route messages between one world and its players, until that world is done."""
    from pursuit.broker import client
    from pursuit.broker.broker import Broker
    from pursuit.broker.keys import load_admission
    from pursuit.broker.standalone import serve_world
    from pursuit.broker.switchboard import WORLD

    if probe:
        client.probe(probe)
        return
    admission = load_admission(tokens, key)
    if not admission or WORLD not in admission.tokens:
        raise PursuitError("no token for the world: run `pursuit keys DIR`, and add --tokens DIR")
    # ZeroMQ limits each frame, but would hold a message of endless frames until it ended.
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (memory * 2**20, memory * 2**20))
    wiring.narrate()
    with Broker(admission, bind, private_network) as broker:
        print(f"listening on {broker.address}", file=sys.stderr)
        serve_world(broker, patience)
