"""A shill in a flock (Han, Li and Guo 2006): a domain with continuous states, so it is sampled.

Each bird turns to the mean heading of those within a radius, itself included. The ad hoc agent is
bird 0, which may head anywhere. Headings fall into bins of 10 degrees, as in section 5.2 of Barrett
and Stone (2012). They give no size for the field, so ours is a square of side 10.
Run `pursuit analyze examples/flocking.py`.
"""

import numpy as np

from pursuit.analysis import Domain, Prediction

BINS = 36
SIDE = 10
HEADINGS = np.exp(2j * np.pi * np.arange(BINS) / BINS)

Flock = tuple[np.ndarray, np.ndarray]  # places and headings, as complex numbers


def flocking(birds: int, radius: float) -> Domain[Flock]:
    def draw(random: np.random.Generator) -> Flock:
        x, y = random.uniform(0, SIDE, (2, birds))
        return x + 1j * y, random.choice(HEADINGS, birds)

    def turned(flock: Flock, shill: np.ndarray) -> np.ndarray:
        """The others' next bins, [the shill's heading, bird]."""
        places, headings = flock
        near = abs(places[1:, None] - places) <= radius
        pull = (near[:, 1:] * headings[1:]).sum(axis=1) + shill[:, None] * near[:, 0]
        return np.round(np.angle(pull) * BINS / (2 * np.pi)).astype(int) % BINS

    def actions(flock: Flock) -> np.ndarray:
        return np.eye(BINS)[turned(flock, flock[1][:1])[0]]

    return Domain(
        states=draw,
        actions=Prediction(truth=actions, expected=actions),
        # There are 36 ** (birds - 1) joint actions, so a mapping names the one that happens.
        reactions=lambda flock: [{bins.tobytes(): 1.0} for bins in turned(flock, HEADINGS)],
    )


domains = {
    f"{birds} birds, radius {radius}": flocking(birds, radius)
    for birds in (5, 100)
    for radius in (1, 5)
}
