"""Wander. The briefing's seed makes every run repeatable."""

import random


class Wanderer:
    def start(self, briefing):
        self.random = random.Random(briefing.seed)

    def act(self, seen):
        return self.random.randrange(5)
