"""Where the prey is: a chance for each cell, carried from step to step."""

from pursuit.agents.herding.evidence import chance_of_flight, fits_sight, prey_lands
from pursuit.agents.herding.factored.weights import copy, fill, normalise
from pursuit.agents.herding.member import SEATS
from pursuit.world.board import MOVES, NOWHERE, STAY
from pursuit.world.compiled import Bools, Floats, Ints, inner, spliced
from pursuit.world.physics import blocked_sides, occupied
from pursuit.world.speech import NOTHING, OFF_AIR

_LOST = 0.001  # the chance a step that the track is wrong altogether
_MISSED = 0.01  # the chance that a teammate speaks or keeps silent against what it sees


@inner
def look(in_sight: Bools, state: Ints, seat: int, prey: Floats) -> None:
    """Keep only the cells that agree with what `seat` itself sees."""
    for cell in range(len(prey)):
        prey[cell] = (prey[cell] + _LOST / len(prey)) * fits_sight(in_sight, state, seat, cell)
    normalise(prey)


@spliced
def note_who_speaks(in_sight: Bools, speakers: Ints, heard: Ints, prey: Floats) -> None:
    """In any language, a symbol says that its sender sees the prey, and silence denies it."""
    for seat in range(SEATS):
        if heard[seat] != OFF_AIR:
            for cell in range(len(prey)):
                if in_sight[speakers[seat], cell] == (heard[seat] == NOTHING):
                    prey[cell] *= _MISSED
    normalise(prey)


@spliced
def foresee(moved: Ints, prey_moves: Floats, before: Ints, after: Ints, prey: Floats) -> None:
    """Weigh where the prey was by where it could not be, and by where it was seen next."""
    for cell in range(len(prey)):
        if prey[cell] == 0 or occupied(after[:SEATS], cell):
            prey[cell] = 0.0
        elif after[SEATS] != NOWHERE:
            before[SEATS] = cell
            prey[cell] *= chance_of_flight(moved, prey_moves, before, after) + _LOST / len(prey)
    normalise(prey)


@spliced
def flee(
    moved: Ints, prey_moves: Floats, before: Ints, after: Ints, prey: Floats, spare: Floats
) -> None:
    """Move the prey on by one step."""
    fill(spare, 0.0)
    for cell in range(len(prey)):
        if prey[cell] > 0:
            before[SEATS] = cell
            sides = blocked_sides(moved, before)
            for move in range(MOVES):
                spare[prey_lands(moved, after, cell, move)] += prey[cell] * prey_moves[sides, move]
    copy(spare, prey)


@spliced
def add_old_news(moved: Ints, news: Floats, age: int, prey: Floats, spare: Floats) -> None:
    """Weigh the prey's cells by `news` of where it was `age` steps ago. This spoils `news`."""
    for _ in range(age):
        fill(spare, 0.0)
        for cell in range(len(news)):
            for move in range(MOVES):
                spare[moved[cell, move]] += news[cell] * (0.4 if move == STAY else 0.15)
        copy(spare, news)
    for cell in range(len(prey)):
        prey[cell] *= news[cell] + 0.1 / len(prey)
    normalise(prey)
