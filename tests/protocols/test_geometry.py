from hypothesis import given
from hypothesis import strategies as st

from pursuit import Cell, Grid, Move
from pursuit.protocols.language import REFERENCES, Protocol


@st.composite
def two_cells(draw):
    grid = Grid(draw(st.integers(3, 9)), draw(st.integers(3, 9)))
    return grid, draw(st.sampled_from(grid.cells())), draw(st.sampled_from(grid.cells()))


@given(two_cells())
def test_distance_is_the_fewest_moves(case):
    grid, start, end = case
    reached, moves = {start}, 0
    while end not in reached:
        reached, moves = {grid.moved(cell, move) for cell in reached for move in Move}, moves + 1

    assert grid.distance(start, end) == moves
    assert grid.shifted(start, *grid.offset(start, end)) == end


def test_half_way_round_keeps_the_sign_of_the_plain_difference():
    assert Grid(6, 4).offset(Cell(0, 3), Cell(3, 1)) == (3, -2)


def test_cells_are_numbered_column_by_column():
    grid = Grid(3, 5)

    assert grid.number(Cell(2, 1)) == 11
    assert grid.cell(11) == grid.cells()[11] == (2, 1)


@given(two_cells(), st.sampled_from(REFERENCES), st.randoms())
def test_a_symbol_means_the_cell_that_it_was_made_for(case, reference, chance):
    grid, speaker, cell = case
    protocol = Protocol(reference, tuple(chance.sample(range(grid.area), grid.area)))

    assert protocol.meaning(grid, speaker, protocol.symbol(grid, speaker, cell)) == cell


def test_only_a_relative_symbol_depends_on_the_speaker():
    grid, plain = Grid(5, 5), tuple(range(25))

    assert Protocol("absolute", plain).symbol(grid, Cell(4, 1), Cell(0, 3)) == 3
    assert Protocol("relative", plain).symbol(grid, Cell(4, 1), Cell(0, 3)) == 7
