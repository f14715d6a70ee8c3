"""The boards to measure on: a public set where the given folder has it, else seeded ones.

Each method returns a name for the set, and its boards.
"""

import random
import re
from pathlib import Path


def scrambled(side, seed):
    """A uniformly random solvable board, for the goal with the blank last."""
    tiles = list(range(side * side))
    random.Random(seed).shuffle(tiles)
    homes = [(tile - 1) % len(tiles) for tile in tiles]
    swaps = 0
    for cell in range(len(homes)):
        while homes[cell] != cell:
            other = homes[cell]
            homes[cell], homes[other], swaps = homes[other], other, swaps + 1
    if (swaps + sum(divmod(tiles.index(0), side))) % 2:
        first, second = tiles.index(1), tiles.index(2)
        tiles[first], tiles[second] = 2, 1
    return tiles


def blank_last(tiles):
    """The same puzzle as one whose goal has the blank first."""
    return [-tile % len(tiles) for tile in reversed(tiles)]


def walled(side, seed):
    """An Akari board with one wall in five cells and no clue, which has very many solutions."""
    dice = random.Random(seed)
    return "\n".join("".join("#" if dice.random() < 0.2 else "." for _ in range(side)) for _ in range(side))


def grids(text):
    """Akari boards as plain grids."""
    rows = "\n".join(row.replace(" ", "") for row in text.splitlines() if not re.fullmatch(r"\d+ \d+", row))
    return rows.strip().replace("-", ".").replace("x", "#").split("\n\n")


def warehouses(text):
    return [board.rstrip("\n") for board in re.findall(r"(?:^ *#[ #@+$*.]*\n)+", text + "\n", re.MULTILINE)]


class Boards:
    def __init__(self, bench, folder):
        self.bench = bench
        self.folder = folder and folder.resolve()

    def find(self, pattern):
        return sorted(self.folder.rglob(pattern)) if self.folder else []

    def tile_lines(self, pattern, cells):
        lines = [line for path in self.find(pattern)[:1] for line in path.read_text().splitlines() if line.strip()]
        return [[int(number) for number in re.findall(r"\d+", line)][-cells:] for line in lines]

    def generated(self, name, count):
        out = self.bench.scratch / name
        if not out.exists():
            shape = ["--game", "sokoban", "--size", "9x9", "--boxes", 4, "--optimum", "40..200"]
            self.bench.grade("generate", *shape, "--count", count, "--seed", 1, "--out", out, jobs=None)
        return out

    def sokoban(self):
        for path in self.find("microban.txt"):
            return "Microban", warehouses(path.read_text())
        files = sorted(self.generated("rooms", 40).iterdir())
        return "Seeded rooms", [board for path in files for board in warehouses(path.read_text())]

    def course(self):
        """A folder of 15 Sokoban levels."""
        for path in self.find("udc/boards"):
            return "course boards", Path(path)
        return "seeded rooms", self.generated("course", 15)

    def fifteen(self):
        if korf := self.tile_lines("korf100.txt", 16):
            return "Korf's 100 15-puzzles", [blank_last(tiles) for tiles in korf]
        return "100 seeded 15-puzzles", [scrambled(4, 1000 + seed) for seed in range(100)]

    def hardest_tiles(self):
        """Only the public sets have boards that are both this hard and within reach."""
        eighty, larger = self.tile_lines("eighty.tiles", 16), self.tile_lines("korf24/boards.tiles", 25)
        if eighty:
            yield "The 80-move 15-puzzles", eighty
        if larger:
            yield "Korf and Felner's 24-puzzles 25, 38 and 40", [blank_last(larger[number - 1]) for number in (25, 38, 40)]

    def akari(self):
        if files := self.find("akari/generated/*.akari") + self.find("akari/stretch/*.akari"):
            yield "Akari with many solutions", [board for path in files for board in grids(path.read_text())]
        yield "Akari, seeded, 15x15 to 50x50", [walled(side, seed) for side in (15, 20, 30, 40, 50) for seed in range(3)]
        for path in self.find("janko/all.akari"):
            yield "Published Akari puzzles", grids(path.read_text())
