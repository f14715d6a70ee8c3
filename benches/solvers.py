"""The solvers beside their peers. Each run starts from an empty cache unless its row says otherwise."""

import json
import math
import re
import sys
from dataclasses import replace

import measure
from boards import scrambled
from measure import median, report, total

PEER_SECONDS = 5


def proved(run):
    levels = run.levels
    return f"{sum(level['status'] in ('optimal', 'unsolvable') for level in levels)} of {len(levels)} proved"


def agree(run, costs):
    for level, cost in zip(run.levels, costs, strict=True):
        if level["status"] == "optimal" and cost not in (None, level["cost"]):
            sys.exit(f"{level['level']}: grade proves {level['cost']}, and the peer {cost}")


def tile_file(bench, boards):
    """One board a line, in the form that slidy reads."""

    def line(tiles):
        side = math.isqrt(len(tiles))
        return "/".join(" ".join(map(str, tiles[at : at + side])) for at in range(0, len(tiles), side))

    return bench.write("boards.tiles", "".join(line(tiles) + "\n" for tiles in boards))


def with_tables(bench, path, jobs=1):
    """Solves with the cache's tables, but without its optima."""
    for optimum in bench.cache.glob("optima/*"):
        optimum.unlink()
    return bench.solve(path, cached=True, jobs=jobs)


def sokoban(bench, boards):
    name, levels = boards.sokoban()
    peer = measure.soukoban()
    runs = [(level, bench.run(peer, level, cpu_limit=PEER_SECONDS)) for level in levels]
    levels, runs = zip(*((level, run) for level, run in runs if run.code == 0))
    path = bench.write("levels.xsb", "\n\n".join(levels))
    own = median(lambda: bench.solve(path))
    agree(own, [int(run.output) for run in runs])
    report(f"{name}, the levels that the peer proves in {PEER_SECONDS} s each", proved(own), own, "soukoban 0.1.5", total(runs))


def sokoban_hard(bench, boards):
    name, levels = boards.sokoban()
    own = bench.solve(bench.write("levels.xsb", "\n\n".join(levels)))
    unproved = [str(level["number"]) for level in own.levels if level["status"] in ("bounded", "unknown")]
    report(f"{name}, all, 60 s and 4 GB each", proved(own) + (f"; not {', '.join(unproved)}" if unproved else ""), own)


def tiles(bench, boards):
    name, standard = boards.fifteen()
    for work, puzzles in (name, standard), ("40 seeded 15-puzzles", [scrambled(4, seed) for seed in range(40)]):
        path = tile_file(bench, puzzles)
        peer = bench.run(measure.slidy(), path.read_text())
        costs = [sum(int(count or 1) for count in re.findall(r"[UDLR](\d*)", line)) for line in peer.output.splitlines()]
        own = median(lambda: bench.solve(path))
        agree(own, costs)
        report(f"{work}, tables built too", proved(own), own, "slidy-cli 0.4.0", peer)
        if puzzles is standard:
            report("`grade cache warm`", "", bench.grade("cache", "warm"))
            own = median(lambda: with_tables(bench, path))
            agree(own, costs)
            report(f"{work}, large tables cached", proved(own), own, "slidy-cli 0.4.0", peer)


def tiles_hard(bench, boards):
    for name, puzzles in boards.hardest_tiles():
        own = bench.solve(tile_file(bench, puzzles))
        report(name, proved(own), own)


def tiles_large(bench, _boards):
    for side in 16, 128:
        puzzle = scrambled(side, side)
        path = tile_file(bench, [puzzle])
        places = ((divmod(cell, side), divmod(tile - 1, side)) for cell, tile in enumerate(puzzle) if tile)
        manhattan = sum(abs(row - home_row) + abs(col - home_col) for (row, col), (home_row, home_col) in places)
        own = bench.solve(path)
        level = own.levels[0]
        report(f"A plan for a random {side}x{side} board", f"{level['cost']:,} moves, {level['cost'] / manhattan:.2f} x Manhattan", own)
    plan = bench.write("plan.sol", level["plan"])
    report("`grade check` of that plan, bounds cached", "", bench.grade("check", plan, "--level", path, cached=True))


def akari(bench, boards):
    for name, puzzles in boards.akari():
        peer = bench.run(measure.cpsat(), "\n\n".join(puzzles) + "\n")
        answers = list(zip(puzzles, map(json.loads, peer.output.splitlines()), strict=True))
        # A run that a limit stopped has no ratio, so those boards get a row of their own.
        settled = [(puzzle, answer) for puzzle, answer in answers if answer["status"] != "open"]
        left = [puzzle for puzzle, answer in answers if answer["status"] == "open"]
        path = bench.write("boards.akari", "\n\n".join(puzzle for puzzle, _ in settled) + "\n")
        own = median(lambda: bench.solve(path), times=3)
        agree(own, [answer["cost"] for _, answer in settled])
        # Starting Python is no part of the peer's search.
        peer = replace(peer, cpu=sum(answer["cpu_seconds"] for _, answer in settled))
        report(name + (", those that the peer proves in 60 s each" if left else ""), proved(own), own, "CP-SAT 9.15", peer)
        if left:
            own = bench.solve(bench.write("boards.akari", "\n\n".join(left) + "\n"))
            report(f"{name}, the rest", proved(own), own)


def cores(bench, boards):
    def compare(work, solve):
        alone, both = (median(lambda: solve(jobs), times=3) for jobs in (1, 2))
        agree(both, [level["cost"] for level in alone.levels])
        report(f"{work}, on two cores", proved(both), both, "one core", alone, f"{alone.wall / both.wall:.2f}x faster by the clock")

    path = tile_file(bench, [scrambled(4, seed) for seed in range(300)])
    compare("300 seeded 15-puzzles", lambda jobs: bench.solve(path, jobs=jobs))
    for name, puzzles in boards.hardest_tiles():
        path = tile_file(bench, puzzles[:1])
        bench.solve(path, jobs=None)
        compare(f"{name}, the first, tables cached", lambda jobs: with_tables(bench, path, jobs))
