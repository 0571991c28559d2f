"""What becomes of symbols between speakers and listeners."""

from collections import deque

import numpy as np

from pursuit.protocols.briefing import Rules
from pursuit.world.board import STAY, Board, board_of, distance
from pursuit.world.chance import Keys, below, subkey, uniform
from pursuit.world.compiled import Ints, kernel
from pursuit.world.speech import OFF_AIR, Languages


class Channel:
    """The air of a batch of matches. Call `carry` once a step."""

    def __init__(self, rules: Rules, noise_keys: Keys, loss_keys: Keys) -> None:
        self._board = board_of(rules.grid)
        self._noise = rules.message_noise or 0.0
        self._loss = rules.radio.loss
        self._range = rules.grid.area if rules.radio.range is None else rules.radio.range
        self._noise_keys, self._loss_keys = noise_keys, loss_keys
        silence = np.full((len(noise_keys), rules.predators), OFF_AIR)
        self._under_way = deque([silence] * rules.radio.delay)

    def carry(self, step: int, states: Ints, languages: Languages, said: Ints) -> tuple[Ints, Ints]:
        """What `said` becomes, [match, seat], and what is heard, [match, listener, speaker]."""
        aired = said.copy()
        _garble(self._board, languages, self._noise, self._noise_keys, step, aired)
        self._under_way.append(aired)
        heard = np.repeat(self._under_way.popleft()[:, None, :], said.shape[1], axis=1)
        _drop(self._board, states, self._loss, self._range, self._loss_keys, step, heard)
        # A speaker is not told what its symbol became.
        np.einsum("mss->ms", heard)[:] = said
        return aired, heard


@kernel
def _garble(
    board: Board, languages: Languages, noise: float, keys: Keys, step: int, aired: Ints
) -> None:
    for match in range(len(aired)):
        for seat in range(aired.shape[1]):
            key = subkey(subkey(keys[match], step), seat)
            if aired[match, seat] >= 0 and uniform(key, 0) < noise:
                # Neighbouring values mean neighbouring cells under either reference.
                value = languages.values[match, aired[match, seat]]
                neighbour = board.moved[value, below(key, 1, STAY)]
                aired[match, seat] = languages.symbols[match, neighbour]


@kernel
def _drop(
    board: Board, states: Ints, loss: float, reach: int, keys: Keys, step: int, heard: Ints
) -> None:
    for match in range(len(heard)):
        for listener in range(heard.shape[1]):
            key = subkey(subkey(keys[match], step), listener)
            for speaker in range(heard.shape[2]):
                apart = distance(board, states[match, listener], states[match, speaker])
                if apart > reach or uniform(key, speaker) < loss:
                    heard[match, listener, speaker] = OFF_AIR
