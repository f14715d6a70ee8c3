"""Mazes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ..problem import Action, Problem
from .grid import MOVES, Cell, cells, move_named

# A search that expands more cells is not drawn.
MAX_SHADED = 40_000


class Maze(Problem[Any]):
    """A state is a cell, or on a tour of several goals `(cell, frozenset of the goals left)`."""

    def __init__(self, level: dict[str, Any], keeps_trace: bool) -> None:
        self._is_tour: bool = level["is_tour"]
        self._order: dict[Cell, None] = {}
        super().__init__(level, keeps_trace)
        self._costs: list[int | None] = level["costs"]
        self._size = (self.rows, self.cols)
        self.goals = self._goals = cells(level["goals"])
        if len(self.goals) == 1:
            (self.goal,) = self.goals

    # These two take seconds to make for a large maze, and most searches ask for neither.

    @cached_property
    def walls(self) -> frozenset[Cell]:
        return frozenset(divmod(cell, self._size[1]) for cell, cost in enumerate(self._costs) if cost is None)

    @cached_property
    def weights(self) -> dict[Cell, int]:
        return {divmod(cell, self._size[1]): cost for cell, cost in enumerate(self._costs) if cost is not None}

    def is_goal(self, state: Any) -> bool:
        return not state[1] if self._is_tour else state in self._goals

    def successors(self, state: Any) -> list[tuple[Action, Any, int]]:
        found = super().successors(state)
        self._order[state[0] if self._is_tour else state] = None
        return found

    def _successors(self, state: Any) -> list[tuple[Action, Any, int]]:
        (row, col), left = state if self._is_tour else (state, None)
        rows, cols = self._size
        found: list[tuple[Action, Any, int]] = []
        for action, (down, right) in MOVES.items():
            cell = (row + down, col + right)
            cost = self._costs[cell[0] * cols + cell[1]] if 0 <= cell[0] < rows and 0 <= cell[1] < cols else None
            if cost is not None:
                child = cell if left is None else (cell, left - {cell} if cell in left else left)
                found.append((action, child, cost))
        return found

    def _state(self, numbers: Sequence[int]) -> Any:
        cell = (numbers[0], numbers[1])
        return (cell, frozenset(zip(numbers[2::2], numbers[3::2]))) if self._is_tour else cell

    def _expanded_cells(self) -> list[int]:
        return [row * self._size[1] + col for row, col in self._order] if len(self._order) <= MAX_SHADED else []

    def _action(self, given: object) -> str | None:
        return move_named(given)

    def _goal_states(self) -> list[Any]:
        return [(goal, frozenset()) if self._is_tour else goal for goal in sorted(self._goals)]
