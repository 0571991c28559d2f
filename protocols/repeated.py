"""What is said in the two-predator games, where a pick of behaviour plays a whole episode.

A payoff is minus a number of steps, as in Barrett and Stone (2012): higher is better.
"""

from msgspec import Struct

Matrix = tuple[tuple[float, ...], ...]


class Follower(Struct, frozen=True, kw_only=True):
    """The teammate in `leading`. It plays a best response to the agent's last `memory` picks.

    `payoffs[agent's pick][teammate's pick]` is shared by both. The memory starts full of
    `opening`. Ties are broken uniformly, and with chance `epsilon` the whole pick is uniform.
    """

    payoffs: Matrix
    memory: int = 1
    epsilon: float = 0.0
    opening: int = 0


class Arm(Struct, frozen=True, kw_only=True):
    """One behaviour in `teaching`: the chance of each payoff that the novice may see from it.

    `mean` is the payoff that counts for the score, where the novice sees only a rounded one.
    `seen` holds the payoffs that the novice has seen from it before the first round.
    """

    payoffs: tuple[float, ...]
    chances: tuple[float, ...]
    mean: float | None = None
    teacher_only: bool = False
    seen: tuple[float, ...] = ()


class Novice(Struct, frozen=True, kw_only=True):
    """The teammate in `teaching`. It plays the arm with the best sample mean, of those it can.

    An arm that nobody has tried comes first, and ties are broken uniformly. It sees an episode's
    steps rounded up to a multiple of `bin_width`, and capped at `bins` such multiples.
    """

    arms: tuple[Arm, ...]
    bins: int
    bin_width: int


class Terms(Struct, frozen=True, kw_only=True):
    """The public terms of a repeated game. A pick is an index into `behaviours`."""

    behaviours: tuple[str, ...]
    rounds: int
    follower: Follower | None = None
    novice: Novice | None = None


class History(Struct, frozen=True, gc=False):
    """The rounds played so far, oldest first, out of `rounds` in all.

    In `leading` a round is one shared episode, and `teammate_steps` stays empty. In `teaching` it
    is the agent's episode and then the teammate's.
    """

    match: int
    behaviours: tuple[str, ...]
    rounds: int
    picks: tuple[int, ...] = ()
    teammate_picks: tuple[int, ...] = ()
    steps: tuple[int, ...] = ()
    teammate_steps: tuple[int, ...] = ()

    @property
    def round(self) -> int:
        """The round being chosen for, counted from 0."""
        return len(self.picks)
