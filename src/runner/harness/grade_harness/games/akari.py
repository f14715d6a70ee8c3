"""Akari."""

from __future__ import annotations

from collections.abc import Sequence
from operator import index
from typing import Any

from ..problem import Action, Problem
from .grid import MOVES, Cell, cells


class Akari(Problem[frozenset[Cell]]):
    def __init__(self, level: dict[str, Any], keeps_trace: bool) -> None:
        super().__init__(level, keeps_trace)
        self.walls = cells(level["walls"])
        self.clues: dict[Cell, int] = {(row, col): wanted for (row, col), wanted in level["clues"]}
        self._white = cells((row, col) for row in range(self.rows) for col in range(self.cols)) - self.walls
        self._sight = {cell: self._lit_by(cell) for cell in self._white}
        self._beside_clues = [
            (cells((row + down, col + right) for down, right in MOVES.values()), wanted)
            for (row, col), wanted in self.clues.items()
        ]

    def _lit_by(self, bulb: Cell) -> set[Cell]:
        lit = {bulb}
        for down, right in MOVES.values():
            cell = bulb
            while (cell := (cell[0] + down, cell[1] + right)) in self._white:
                lit.add(cell)
        return lit

    def _dark(self, bulbs: frozenset[Cell]) -> frozenset[Cell]:
        return self._white.difference(*(self._sight[bulb] for bulb in bulbs))

    def is_goal(self, state: frozenset[Cell]) -> bool:
        return all(len(beside & state) == wanted for beside, wanted in self._beside_clues) and not self._dark(state)

    def _successors(self, state: frozenset[Cell]) -> list[tuple[Action, frozenset[Cell], int]]:
        full = [beside for beside, wanted in self._beside_clues if len(beside & state) >= wanted]
        return [(cell, state | {cell}, 1) for cell in sorted(self._dark(state).difference(*full))]

    def _state(self, numbers: Sequence[int]) -> frozenset[Cell]:
        return frozenset(zip(numbers[::2], numbers[1::2]))

    def _action(self, given: object) -> Cell | None:
        if isinstance(given, (tuple, list)) and len(given) == 2 and all(hasattr(it, "__index__") for it in given):
            return index(given[0]), index(given[1])
        return None

    def _step(self, action: Cell) -> str:
        return f"{action[0]},{action[1]}"

    def _was_searched(self, plan: Sequence[Cell]) -> bool:
        """The order of bulbs does not matter, so it is enough that the last state was generated."""
        bulbs = frozenset(plan)
        return not bulbs or any(bulbs - {bulb} in self._log.expanded for bulb in bulbs)
