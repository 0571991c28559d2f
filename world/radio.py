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
        self._noise = float(rules.message_noise or 0)
        self._noise_keys = noise_keys
        reach = rules.grid.area if rules.radio.range is None else rules.radio.range
        self._links = float(rules.radio.loss), reach, loss_keys
        silence = np.full((len(noise_keys), rules.predators), OFF_AIR)
        self._under_way = deque([silence] * rules.radio.delay)

    def carry(self, step: int, states: Ints, languages: Languages, said: Ints) -> tuple[Ints, Ints]:
        """What `said` becomes, [match, seat], and what is heard, [match, listener, speaker]."""
        aired = said.copy()
        _garble(self._board, languages, self._noise, self._noise_keys, step, aired)
        self._under_way.append(aired)
        heard = np.empty((*said.shape, said.shape[1]), np.int64)
        arriving = self._under_way.popleft()
        _deliver(self._board, states, self._links, step, said, arriving, heard)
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
def _deliver(
    board: Board,
    states: Ints,
    links: tuple[float, int, Keys],
    step: int,
    said: Ints,
    arriving: Ints,
    heard: Ints,
) -> None:
    loss, reach, keys = links
    for match in range(len(heard)):
        for listener in range(heard.shape[1]):
            key = subkey(subkey(keys[match], step), listener)
            for speaker in range(heard.shape[2]):
                apart = distance(board, states[match, listener], states[match, speaker])
                lost = apart > reach or uniform(key, speaker) < loss
                heard[match, listener, speaker] = OFF_AIR if lost else arriving[match, speaker]
            # A speaker is not told what its symbol became.
            heard[match, listener, listener] = said[match, listener]
