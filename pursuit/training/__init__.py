"""Rebuilds the networks that `adhoc` ships with."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pursuit.agents.classic.adhoc.judge import file_name
from pursuit.agents.herding.planning.network import SHIPPED
from pursuit.agents.networks import Network, save
from pursuit.folders import prepare_folder
from pursuit.protocols.errors import PursuitError
from pursuit.training import classic, herding

Progress = Callable[[int], None]


class Course(NamedTuple):
    """The training of one network."""

    file_name: str
    rounds: int
    train: Callable[[int, int, Progress], Network]  # takes the rounds, a seed and a progress


def courses_for(game: str, rounds: int | None = None) -> list[Course]:
    """Those of a game's shipped networks, or the same with other `rounds` for each."""
    if game == "herding":
        return [Course(SHIPPED.name, rounds or herding.ROUNDS, herding.train)]
    if game == "classic":
        return [
            Course(file_name(side), rounds or shipped, partial(classic.train, side))
            for side, shipped in classic.ROUNDS.items()
        ]
    raise PursuitError(f"only herding and classic have networks to train, not {game!r}")


def train_into(
    folder: Path, course: Course, seed: int = 0, progress: Progress = lambda done: None
) -> Path:
    """Write a new network into `folder`. Until the training ends, the old one stays."""
    prepare_folder(folder, "networks")
    save(course.train(course.rounds, seed, progress), folder / course.file_name)
    return folder / course.file_name
