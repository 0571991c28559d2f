"""Drawing a batch of weighted choices."""

import numpy as np

from pursuit.world.chance import Keys, pick, uniform
from pursuit.world.compiled import Floats, Ints, kernel


def picks(keys: Keys, number: int, weights: Floats) -> Ints:
    """Draw `number` of each key, as an index in proportion to its row of `weights`."""
    out = np.empty(len(keys), np.int64)
    _picks(keys, number, np.ascontiguousarray(weights), out)
    return out


@kernel
def _picks(keys: Keys, number: int, weights: Floats, out: Ints) -> None:
    for row in range(len(keys)):
        out[row] = pick(weights[row], uniform(keys[row], number))
