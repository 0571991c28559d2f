"""Tabular Q-learning in the Gymnasium environment, and the learned policy as an agent.

python examples/learning/q_learning.py      trains, and writes q_table.npy in this folder
pursuit evaluate classic --set team=greedy --agent examples/learning/q_learning.py
"""

import sys
from functools import cache
from pathlib import Path

import numpy as np

from pursuit.adapters.policy import PolicyAgent

TABLE = Path(__file__).with_name("q_table.npy")


def situation(vector):
    """Where the prey is, and which of its sides the teammates hold."""
    x, y = prey = vector[8:10].tolist()
    teammates = vector[2:8].reshape(3, 2).tolist()
    sides = [[(x + 1) % 5, y], [(x - 1) % 5, y], [x, (y + 1) % 5], [x, (y - 1) % 5]]
    return *prey, sum(2**number for number, side in enumerate(sides) if side in teammates)


def train(episodes):
    from pursuit.adapters.single import PursuitEnv

    env = PursuitEnv("classic", {"team": "greedy", "steps": 100})
    chance, values = np.random.default_rng(1), np.zeros((5, 5, 16, 5))
    for episode in range(episodes):
        vector, _ = env.reset(seed=1 if episode == 0 else None)
        here, over = values[situation(vector)], False
        while not over:
            move = chance.integers(5) if chance.random() < 0.1 else here.argmax()
            vector, reward, captured, timed_out, _ = env.step(move)
            there, over = values[situation(vector)], captured or timed_out
            here[move] += 0.1 * (reward + 0.9 * there.max() * (not captured) - here[move])
            here = there
    return values


@cache
def learned():
    return np.load(TABLE)


class Learner(PolicyAgent):
    def policy(self, vector):
        return learned()[situation(vector)].argmax()


if __name__ == "__main__":
    np.save(TABLE, train(int(sys.argv[1]) if sys.argv[1:] else 10_000))
