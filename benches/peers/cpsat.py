"""Fewest Akari bulbs by OR-Tools CP-SAT: the peer that the Akari solver is measured against.

Reads boards from stdin as plain grids ('.' white, '#' wall, '0' to '4' a clue), with a blank line
between boards. Prints a JSON line for each: `status` (optimal, unsolvable or open), `cost` (of the
best solution found, or null) and `cpu_seconds` (building the model and solving it).
"""

import argparse
import itertools
import json
import sys
import time

from ortools.sat.python import cp_model

STATUS_NAMES = {cp_model.OPTIMAL: "optimal", cp_model.INFEASIBLE: "unsolvable"}


def read_boards(stream):
    """Yields each board as a dict from (row, col) to its symbol."""
    for is_board, group in itertools.groupby((line.strip() for line in stream), key=bool):
        if is_board:
            lines = list(group)
            if len(set(map(len, lines))) > 1 or set("".join(lines)) - set(".#01234"):
                sys.exit(f"not a rectangle of '.', '#' and '0' to '4': the board at {lines[0]!r}")
            yield {
                (row, col): symbol
                for row, line in enumerate(lines)
                for col, symbol in enumerate(line)
            }


def segments(whites):
    """Yields the maximal runs of white cells, across and then down."""
    for down, across in (0, 1), (1, 0):
        for row, col in whites:
            if (row - down, col - across) not in whites:
                ray = ((row + down * step, col + across * step) for step in itertools.count())
                yield list(itertools.takewhile(whites.__contains__, ray))


def build_model(board):
    model = cp_model.CpModel()
    bulb = {cell: model.new_bool_var("") for cell, symbol in board.items() if symbol == "."}
    holders = {cell: [] for cell in bulb}
    for segment in segments(bulb):
        holds = model.new_bool_var("")
        model.add(sum(bulb[cell] for cell in segment) == holds)
        for cell in segment:
            holders[cell].append(holds)
    for cell, (across, down) in holders.items():
        model.add(across + down - bulb[cell] >= 1)
    for (row, col), symbol in board.items():
        if symbol.isdigit():
            beside = (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)
            model.add(sum(bulb[cell] for cell in beside if cell in bulb) == int(symbol))
    model.minimize(sum(bulb.values()))
    return model


def solve(board, time_limit):
    started = time.process_time()
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 2
    solver.parameters.max_time_in_seconds = time_limit
    status = solver.solve(build_model(board))
    found = status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    return {
        "status": STATUS_NAMES.get(status, "open"),
        "cost": round(solver.objective_value) if found else None,
        "cpu_seconds": time.process_time() - started,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time-limit", type=float, default=60, help="seconds for each board")
    time_limit = parser.parse_args().time_limit
    for board in read_boards(sys.stdin):
        print(json.dumps(solve(board, time_limit)), flush=True)


if __name__ == "__main__":
    main()
