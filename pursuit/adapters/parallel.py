"""The game as a PettingZoo parallel environment."""

from collections.abc import Mapping
from typing import Any, ClassVar

from gymnasium.spaces import Space
from pettingzoo import ParallelEnv

from pursuit.adapters.episodes import Episodes
from pursuit.world.compiled import Ints
from pursuit.world.scenario import Scenario

Infos = dict[str, dict[str, Any]]


class PursuitParallelEnv(ParallelEnv):  # type: ignore[misc]
    """`learners` of the four predators are yours; the scenario's team plays the rest."""

    metadata: ClassVar[dict[str, Any]] = {"name": "adhoc_pursuit_v1", "render_modes": []}
    render_mode = None

    def __init__(
        self,
        scenario: Scenario | str = "classic",
        settings: Mapping[str, Any] | None = None,
        *,
        learners: int = 4,
        member: bool = True,
        speaks: bool = True,
    ) -> None:
        episodes = self._episodes = Episodes(scenario, settings, learners, member, speaks)
        self.possible_agents = [f"player_{number}" for number in range(learners)]
        self.agents: list[str] = []
        self.observation_spaces = {n: episodes.observation_space() for n in self.possible_agents}
        self.action_spaces = {name: episodes.action_space() for name in self.possible_agents}

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Ints], Infos]:
        vectors = self._episodes.reset(seed)
        self.agents = list(self.possible_agents)
        infos = {n: {"briefing": told} for n, told in zip(self.agents, self._episodes.briefings)}
        return dict(zip(self.agents, vectors)), infos

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Ints], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        names = self.agents
        vectors, reward, terminated, truncated = self._episodes.step([actions[n] for n in names])
        if terminated or truncated:
            self.agents = []
        return (
            dict(zip(names, vectors)),
            dict.fromkeys(names, reward),
            dict.fromkeys(names, terminated),
            dict.fromkeys(names, truncated),
            {name: {} for name in names},
        )
