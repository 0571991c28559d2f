"""A small network from a situation's features to the steps that remain after each move."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pursuit.agents.herding.planning.features import FEATURES
from pursuit.protocols.errors import PursuitError
from pursuit.world.board import MOVES
from pursuit.world.compiled import Ints, inner, spliced

Singles = NDArray[np.float32]

SHIPPED = Path(__file__).with_name("weights.npz")
VERSION = 2
_GRAIN = 128
WIDTHS = (128, 64, 32, MOVES + 1)
"""The last layer has an output per move, as it turns out after any slip, and one that all share."""
MOVE_STEPS, SHARED_STEPS = 3.0, 10.0
"""The steps that one unit of each kind of output stands for."""


class Network(NamedTuple):
    """The last row of a dense layer is its bias."""

    embedding: Singles  # [feature, unit]
    first: Singles  # [input, unit]
    second: Singles
    last: Singles


def save(network: Network, file: Path) -> None:
    """The embedding is nearly all of the file, and rounding it lets it compress."""
    rounded = network._asdict() | {"embedding": np.round(network.embedding * _GRAIN) / _GRAIN}
    layers = {name: layer.astype(np.float16) for name, layer in rounded.items()}
    with file.open("wb") as stream:
        np.savez_compressed(stream, allow_pickle=False, version=VERSION, **layers)


def load(file: Path) -> Network:
    with np.load(file) as stored:
        if stored["version"] != VERSION:
            raise PursuitError(
                f"{file} is not of version {VERSION}: rebuild it with `pursuit train`"
            )
        return Network(*(stored[name].astype(np.float32) for name in Network._fields))


@inner
def embed(embedding: Singles, features: Ints, out: Singles) -> None:
    for unit in range(len(out)):
        out[unit] = 0
    # Four rows a pass save stores; many more and the compiler no longer vectorises.
    for at in range(0, FEATURES, 4):
        one, two = embedding[features[at]], embedding[features[at + 1]]
        three, four = embedding[features[at + 2]], embedding[features[at + 3]]
        for unit in range(len(out)):
            out[unit] += one[unit] + two[unit] + three[unit] + four[unit]
    for unit in range(len(out)):
        out[unit] = max(out[unit], np.float32(0))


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
