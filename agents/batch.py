"""Built-in agents play a whole batch of matches on arrays."""

from collections.abc import Sequence

import numpy as np

from pursuit.protocols.observation import Belief
from pursuit.protocols.repeated import History
from pursuit.world.batches import Briefings, Views
from pursuit.world.compiled import Ints
from pursuit.world.speech import OFF_AIR


class BatchAgent:
    """Made afresh for each batch, from its briefings and the user's options as keywords.

    Answers have a row per row of the views. A match's answers must depend on that match alone,
    and its draws on `briefings.keys[match]` and the step, so that batching changes nothing. Steps
    may be skipped: an agent that was late, or has restarted, is not shown what it missed.
    """

    batch: int | None = None
    """The most matches to take at once, for an agent that is slow or keeps much per match."""

    def __init__(self, briefings: Briefings) -> None:
        self.briefings = briefings

    def speak(self, views: Views) -> Ints:
        return np.full(len(views.matches), OFF_AIR)

    def act(self, views: Views) -> Ints:
        raise NotImplementedError

    def choose(self, histories: Sequence[History]) -> Ints:
        raise NotImplementedError

    def beliefs(self, views: Views) -> Sequence[Belief | None] | None:
        """Asked after `act`, with the same views, and only if someone is watching."""
        return None
