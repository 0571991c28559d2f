"""Inside a container with no network, a broker of its own for an agent that speaks ZeroMQ."""

import sys
from math import inf

from pursuit.agents.sdk import STDIO, answer
from pursuit.broker.broker import Broker
from pursuit.broker.keys import Credentials, fresh_admission
from pursuit.launching.pipes import Bridge
from pursuit.launching.process import AgentProcess, Command
from pursuit.launching.serve import variables_for
from pursuit.protocols.errors import PursuitError


class _Dialling(AgentProcess):
    """A process whose link to the world is a broker."""

    def __init__(self, command: Command, broker: Broker, token: str) -> None:
        self.send, self.receive = broker.send, broker.receive
        super().__init__(command, variables_for(broker.address, Credentials(token)), echo=True)


def relay(command: Command) -> None:
    """Carry the command's messages over stdin and stdout."""
    admission = fresh_admission([0])
    with Broker(admission) as broker, _Dialling(command, broker, admission.tokens[0]) as process:
        bridge = Bridge(process)  # type: ignore[arg-type]
        answer(bridge.hello, bridge.respond, STDIO, Credentials(""), inf)
        bridge.dismiss()


if __name__ == "__main__":
    try:
        relay(Command(tuple(sys.argv[1:])))
    except PursuitError as error:
        sys.exit(str(error))
