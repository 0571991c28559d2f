"""An agent's process. Run as a module, it skips the command line's imports."""

import sys

from pursuit.agents.loading import load_class
from pursuit.agents.responder import Crew, Individuals
from pursuit.agents.sdk import serve
from pursuit.launching.specs import AgentSpec, BuiltInSpec, ClassSpec, parse_agent
from pursuit.protocols.errors import PursuitError


def crew_of(spec: AgentSpec) -> Crew:
    if isinstance(spec, BuiltInSpec):
        from pursuit.agents.built_in import Batched, Recipe  # brings in Numba

        return Batched(Recipe(spec.name, dict(spec.options)))
    if isinstance(spec, ClassSpec):
        return Individuals(spec.agent_class)
    return Individuals(load_class(spec.source, spec.class_name))


if __name__ == "__main__":
    try:
        # The launcher may be busy for long, and it takes this process with it when it goes.
        serve(crew_of(parse_agent(sys.argv[1])), None, None, patience=float("inf"))
    except PursuitError as error:
        sys.exit(str(error))
