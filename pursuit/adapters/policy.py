"""Base classes that make a trained policy an agent. They need neither PettingZoo nor Gymnasium."""

from typing import Any

from pursuit.adapters.encoding import Encoder, move_of, pair_of, symbol_of
from pursuit.agents.unpacking import Unpacker
from pursuit.protocols.briefing import Briefing
from pursuit.protocols.observation import Observation
from pursuit.world.compiled import Ints


class PolicyAgent:
    """Subclass it with a `policy` trained in an environment whose action is a move."""

    def policy(self, vector: Ints) -> Any:
        raise NotImplementedError("give your agent a policy(self, vector) method")

    def start(self, briefing: Briefing) -> None:
        self.briefing, self._encoder = briefing, Encoder([briefing])
        self._unpack = Unpacker(briefing.rules)
        # Load the kernel now, within the start-up allowance.
        grid = briefing.rules.grid
        self._vector(Observation(0, 0, 0, grid, (grid.cell(0),) * 4, None), speaking=False)

    def act(self, observation: Observation) -> int:
        return move_of(self.policy(self._vector(observation, speaking=False)))

    def _vector(self, observation: Observation, speaking: bool) -> Ints:
        vector: Ints = self._encoder(self._unpack([observation]), speaking)[0]
        return vector


class SpeakingPolicyAgent(PolicyAgent):
    """For a policy trained with `speaks` in a game with messages: its action is a pair."""

    def speak(self, observation: Observation) -> int:
        _, message = pair_of(self.policy(self._vector(observation, speaking=True)))
        return symbol_of(self.briefing.rules, message)

    def act(self, observation: Observation) -> int:
        move, _ = pair_of(self.policy(self._vector(observation, speaking=False)))
        return move_of(move)
