"""An invented student's good solver: breadth-first search, which finds the fewest moves."""

import sys
from collections import deque

STEPS = {"Up": -1j, "Down": 1j, "Left": -1, "Right": 1}

with open(sys.argv[1]) as board:
    rows = board.read().splitlines()[2:]
cells = {complex(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}


def marked(marks):
    return frozenset(cell for cell, mark in cells.items() if mark in marks)


floor, goals = marked(" .BL+"), marked(".L")


def is_cornered(box):
    return box not in goals and all({box - axis, box + axis} - floor for axis in (1, 1j))


def search(start):
    queue, seen = deque([(start, ())]), {start}
    while queue:
        (player, boxes), plan = queue.popleft()
        if boxes == goals:
            return plan
        for name, step in STEPS.items():
            ahead, beyond, moved = player + step, player + 2 * step, boxes
            if ahead in boxes:
                if beyond not in floor or beyond in boxes or is_cornered(beyond):
                    continue
                moved = boxes ^ {ahead, beyond}
            if ahead in floor and (ahead, moved) not in seen:
                seen.add((ahead, moved))
                queue.append(((ahead, moved), (*plan, name)))
    return ["No solution"]


with open(sys.argv[2], "w") as answer:
    print(*search((*marked("+"), marked("BL"))), sep="\n", file=answer)
