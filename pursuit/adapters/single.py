"""The seat under test as a Gymnasium environment. Importing this registers `AdhocPursuit-v1`."""

from collections.abc import Mapping
from typing import Any

import gymnasium

from pursuit.adapters.episodes import Episodes
from pursuit.world.compiled import Ints
from pursuit.world.scenario import Scenario


class PursuitEnv(gymnasium.Env[Ints, Any]):
    """One newcomer among the scenario's team."""

    def __init__(
        self,
        scenario: Scenario | str = "classic",
        settings: Mapping[str, Any] | None = None,
        *,
        member: bool = False,
        speaks: bool = False,
    ) -> None:
        self._episodes = Episodes(scenario, settings, 1, member, speaks)
        self.observation_space = self._episodes.observation_space()
        self.action_space = self._episodes.action_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Ints, dict[str, Any]]:
        super().reset(seed=seed)
        return self._episodes.reset(seed)[0], {"briefing": self._episodes.briefings[0]}

    def step(self, action: Any) -> tuple[Ints, float, bool, bool, dict[str, Any]]:
        vectors, reward, terminated, truncated = self._episodes.step([action])
        return vectors[0], reward, terminated, truncated, {}


gymnasium.register("AdhocPursuit-v1", f"{__name__}:{PursuitEnv.__name__}")
