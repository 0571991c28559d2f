"""The planner's network, from a situation's features to the steps that remain after each move."""

from pathlib import Path

from pursuit.agents.networks import Network, Singles, embed
from pursuit.world.board import MOVES
from pursuit.world.compiled import Ints, inner, spliced

SHIPPED = Path(__file__).with_name("weights.npz")
WIDTHS = (128, 64, 32, MOVES + 1)
"""The last layer has an output per move, as it turns out after any slip, and one that all share."""
MOVE_STEPS, SHARED_STEPS = 3.0, 10.0
"""The steps that one unit of each kind of output stands for."""


@spliced
def predict(network: Network, features: Ints, units: Singles) -> None:
    """Fill `units`, [layer, unit], for one situation. The last layer holds the outputs.

    BLAS would be quicker on a batch, but its rounding depends on the batch, and moves must not.
    """
    embed(network.embedding, features, units[0])
    _dense(network.first, units[0], units[1])
    _dense(network.second, units[1], units[2])
    _dense(network.last, units[2], units[3])


@inner
def _dense(layer: Singles, inputs: Singles, out: Singles) -> None:
    """Skipping the inputs that are not positive rectifies them."""
    bias = len(layer) - 1
    for unit in range(layer.shape[1]):
        out[unit] = layer[bias, unit]
    for source in range(bias):
        strength = inputs[source]
        if strength > 0:
            for unit in range(layer.shape[1]):
                out[unit] += strength * layer[source, unit]
