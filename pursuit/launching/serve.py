"""An agent's process. Run as a module, it skips the command line's imports."""

import gc
import sys
from math import inf

from pursuit.agents.loading import load_class
from pursuit.agents.responder import Crew, Individuals
from pursuit.agents.sdk import STDIO, answer, claim_stdio, reach, serve
from pursuit.broker.keys import Credentials
from pursuit.launching.pipes import Bridge, PipedProcess
from pursuit.launching.process import AgentProcess
from pursuit.launching.specs import AgentSpec, BuiltInSpec, ClassSpec, PythonSpec, parse_agent
from pursuit.protocols.errors import PursuitError

InPython = BuiltInSpec | ClassSpec | PythonSpec


def crew_of(spec: InPython) -> Crew:
    if isinstance(spec, BuiltInSpec):
        from pursuit.agents.built_in import Batched, Recipe  # brings in Numba

        return Batched(Recipe(spec.name, dict(spec.options)))
    if isinstance(spec, ClassSpec):
        return Individuals(spec.agent_class)
    return Individuals(load_class(spec.source, spec.class_name))


def connect_agent(spec: AgentSpec, address: str, credentials: Credentials, patience: float) -> None:
    """Play through the broker at `address`, with an agent of any kind, until the world is done."""
    if address == STDIO:
        claim_stdio()  # before the agent's file runs
    if isinstance(spec, InPython):
        serve(crew_of(spec), address, credentials, patience)
    elif (command := spec.command()).stdio:
        with PipedProcess(command, player=0, echo=True) as piped:
            bridge = Bridge(piped)
            answer(bridge.hello, bridge.respond, address, credentials, patience)
            bridge.dismiss()
    else:
        variables = variables_for(address, credentials, patience)
        with AgentProcess(command, variables, echo=True) as process:
            process.await_exit(None)
            if code := process.exit_code():
                raise PursuitError(f"the agent's command exited with code {code}")


def variables_for(address: str, credentials: Credentials, patience: float = inf) -> dict[str, str]:
    """The environment of a command that speaks ZeroMQ itself."""
    variables = {
        "PURSUIT_CONNECT": address,
        "PURSUIT_PATIENCE": str(patience),
        "PURSUIT_TOKEN": credentials.token,
        "PURSUIT_BROKER_KEY": credentials.broker_key,
        "PURSUIT_PUBLIC_KEY": credentials.public_key,
        "PURSUIT_SECRET_KEY": credentials.secret_key,
    }
    return {name: value for name, value in variables.items() if value}


if __name__ == "__main__":
    try:
        if isinstance(launched := parse_agent(sys.argv[1]), BuiltInSpec):
            gc.set_threshold(50_000)  # or importing Numba and decoding batches keep collecting
        # The launcher may be busy for long, and it takes this process with it when it goes.
        connect_agent(launched, *reach(), patience=inf)
    except PursuitError as error:
        sys.exit(str(error))
