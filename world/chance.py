"""Counter-based randomness: a draw depends on its key and its number, and on nothing else."""

import hashlib
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pursuit.world.compiled import Floats, Ints, inlined, kernel

Key = np.uint64
Keys = NDArray[np.uint64]

_BLOCK = 256


def run_keys(seed: str, purpose: str, runs: Ints) -> Keys:
    """A key per run. The hash is one-way, so a key tells nothing of the seed or of other keys."""
    if len(runs) == 1:  # as for every reset of an environment, where the general way is too slow
        block, place = divmod(runs.item(), _BLOCK)
        return np.frombuffer(_key_block(seed, purpose, block), "<u8", 1, 8 * place).copy()
    blocks = runs // _BLOCK
    opens = np.ones(len(runs), bool)
    opens[1:] = blocks[1:] != blocks[:-1]
    digests = b"".join(_key_block(seed, purpose, block) for block in blocks[opens].tolist())
    keys: Keys = np.frombuffer(digests, "<u8").take(runs + (opens.cumsum() - 1 - blocks) * _BLOCK)
    return keys


@lru_cache(maxsize=256)
def _key_block(seed: str, purpose: str, block: int) -> bytes:
    return hashlib.shake_128(f"{seed}/{purpose}/{block}".encode()).digest(8 * _BLOCK)


@inlined
def subkey(key: Key, number: int) -> Key:
    """Output `number` of SplitMix64 (Steele, Lea and Flood 2014), itself fit to be a key."""
    bits = np.uint64(key) + np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def uniform(key: Key, number: int) -> float:
    """In [0, 1)."""
    return np.int64(subkey(key, number) >> np.uint64(11)) * 2.0**-53


@inlined
def below(key: Key, number: int, limit: int) -> int:
    return int(uniform(key, number) * limit)


@inlined
def pick(weights: Floats, draw: float) -> int:
    """The index that a uniform `draw` selects, in proportion to weights of any positive sum."""
    total = 0.0
    for index in range(len(weights)):
        total += weights[index]
    # No early exit: a random branch costs more than the few additions that it would save.
    chosen, passed = 0, 0.0
    for index in range(len(weights) - 1):
        passed += weights[index]
        chosen += passed <= draw * total
    return chosen


def integers(keys: Keys, number: int, limit: int) -> Ints:
    """Draw `number` of each key, as an integer below `limit`."""
    out = np.empty(len(keys), np.int64)
    _integers(keys, number, limit, out)
    return out


@kernel
def _integers(keys: Keys, number: int, limit: int, out: Ints) -> None:
    for row in range(len(keys)):
        out[row] = below(keys[row], number, limit)


def permutations(keys: Keys, number: int, size: int) -> Ints:
    """Draw `number` of each key, as a shuffle of range(size)."""
    out = np.empty((len(keys), size), np.int64)
    _permutations(keys, number, out)
    return out


@kernel
def _permutations(keys: Keys, number: int, out: Ints) -> None:
    for row in range(len(keys)):
        key = subkey(keys[row], number)
        for last in range(out.shape[1]):
            other = below(key, last, last + 1)
            out[row, last] = out[row, other]
            out[row, other] = last


def picks(keys: Keys, number: int, weights: Floats) -> Ints:
    """Draw `number` of each key, as an index in proportion to its row of `weights`."""
    out = np.empty(len(keys), np.int64)
    _picks(keys, number, np.ascontiguousarray(weights), out)
    return out


@kernel
def _picks(keys: Keys, number: int, weights: Floats, out: Ints) -> None:
    for row in range(len(keys)):
        out[row] = pick(weights[row], uniform(keys[row], number))
