"""The small networks that both `adhoc` agents plan with: a sum of table rows, then three layers."""

from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from pursuit.protocols.errors import PursuitError
from pursuit.world.compiled import Ints, inner, kernel

Singles = NDArray[np.float32]
Number = TypeVar("Number", bound=np.number)

VERSION = 2
_GRAIN = 128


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


def activations(network: Network, features: Ints) -> list[Singles]:
    """Every layer's [..., unit], for [..., feature]. The features come in fours."""
    units = [np.empty((*features.shape[:-1], network.embedding.shape[1]), np.float32)]
    _embed_rows(network.embedding, _rows(features), _rows(units[0]))
    for layer in network[1:]:
        units.append(units[-1] @ layer[:-1])
        _finish(_rows(units[-1]), layer[-1], np.float32(-np.inf if layer is network.last else 0))
    return units


def _rows(array: NDArray[Number]) -> NDArray[Number]:
    return array.reshape(-1, array.shape[-1])


@inner
def embed(embedding: Singles, features: Ints, out: Singles) -> None:
    for unit in range(len(out)):
        out[unit] = 0
    # Four rows a pass save stores; many more and the compiler no longer vectorises.
    for at in range(0, len(features), 4):
        one, two = embedding[features[at]], embedding[features[at + 1]]
        three, four = embedding[features[at + 2]], embedding[features[at + 3]]
        for unit in range(len(out)):
            out[unit] += one[unit] + two[unit] + three[unit] + four[unit]
    for unit in range(len(out)):
        out[unit] = max(out[unit], np.float32(0))


@kernel
def _embed_rows(embedding: Singles, features: Ints, out: Singles) -> None:
    for row in range(len(out)):
        embed(embedding, features[row], out[row])


@kernel
def _finish(units: Singles, bias: Singles, floor: np.float32) -> None:
    for row in range(len(units)):
        for unit in range(len(bias)):
            units[row, unit] = max(units[row, unit] + bias[unit], floor)
