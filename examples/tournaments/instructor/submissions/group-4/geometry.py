from pursuit import Move


def vacant_side(seen):
    grid = seen.grid
    return max(
        grid.neighbours(seen.prey),
        key=lambda side: min(grid.distance(side, mate) for mate in seen.teammates),
    )


def step_towards(seen, goal):
    cells = {move: seen.grid.moved(seen.me, move) for move in Move}
    free = [move for move, cell in cells.items() if cell not in (seen.prey, *seen.teammates)]
    return min(free, key=lambda move: seen.grid.distance(cells[move], goal))
