"""An invented student's poor solver: it wanders at random, and starts again every 30 steps."""

import random
import sys

lines = open(sys.argv[1]).read().splitlines()
width = int(lines[0])
board = "".join(line.ljust(width) for line in lines[2:])
ways = [("Up", -width), ("Down", width), ("Left", -1), ("Right", 1)]
random.seed(1)

while True:
    me, walk = board.index("+"), []
    crates = [at for at, mark in enumerate(board) if mark in "BL"]
    for name, way in random.choices(ways, k=30):
        if me + way in crates and board[me + 2 * way] != "W" and me + 2 * way not in crates:
            crates[crates.index(me + way)] += way
        if board[me + way] != "W" and me + way not in crates:
            me += way
            walk.append(name)
        if all(board[at] in ".L" for at in crates):
            open(sys.argv[2], "w").write("\n".join(walk) + "\n")
            sys.exit()
