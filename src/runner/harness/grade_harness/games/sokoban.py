"""Sokoban."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..problem import Action, Problem
from .grid import MOVES, Cell, cells, move_named

SokobanState = tuple[Cell, frozenset[Cell]]


class WeightedBoxes(frozenset[Cell]):
    """The cells of boxes that have weights. Two are equal only if the same weights are on the same cells."""

    weights: dict[Cell, int]

    def __new__(cls, weights: dict[Cell, int]) -> WeightedBoxes:
        boxes = super().__new__(cls, weights)
        boxes.weights = weights
        return boxes

    def __eq__(self, other: object) -> bool:
        return self.weights == other.weights if isinstance(other, WeightedBoxes) else super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return super().__hash__()

    def __reduce__(self) -> tuple[type[WeightedBoxes], tuple[dict[Cell, int]]]:
        return WeightedBoxes, (self.weights,)

    def __repr__(self) -> str:
        # Some programs key their tables by the text of a state.
        return f"WeightedBoxes({dict(sorted(self.weights.items()))})"


class Sokoban(Problem[SokobanState]):
    def __init__(self, level: dict[str, Any], keeps_trace: bool) -> None:
        self._is_weighted: bool = level["weighted"]
        super().__init__(level, keeps_trace)
        self.walls, self.goals, self.fragile = cells(level["walls"]), cells(level["goals"]), cells(level["fragile"])
        self._walk_cost: int = level["walk_cost"]
        self._floor = cells((row, col) for row in range(self.rows) for col in range(self.cols)) - self.walls
        self._firm = self._floor - self.fragile

    def is_goal(self, state: SokobanState) -> bool:
        return state[1] <= self.goals

    def _successors(self, state: SokobanState) -> list[tuple[Action, SokobanState, int]]:
        (row, col), boxes = state
        found: list[tuple[Action, SokobanState, int]] = []
        for action, (down, right) in MOVES.items():
            ahead, beyond = (row + down, col + right), (row + 2 * down, col + 2 * right)
            if ahead not in boxes:
                if ahead in self._floor:
                    found.append((action, (ahead, boxes), self._walk_cost))
            elif beyond in self._firm and beyond not in boxes:
                if isinstance(boxes, WeightedBoxes):
                    weights = dict(boxes.weights)
                    weights[beyond] = weights.pop(ahead)
                    found.append((action, (ahead, WeightedBoxes(weights)), 1 + weights[beyond]))
                else:
                    found.append((action, (ahead, boxes - {ahead} | {beyond}), 1))
        return found

    def _state(self, numbers: Sequence[int]) -> SokobanState:
        player = (numbers[0], numbers[1])
        if self._is_weighted:
            return player, WeightedBoxes(dict(zip(zip(numbers[2::3], numbers[3::3]), numbers[4::3])))
        return player, frozenset(zip(numbers[2::2], numbers[3::2]))

    def _action(self, given: object) -> str | None:
        return move_named(given)

    def _goal_states(self) -> list[SokobanState]:
        player, boxes = self._start
        if len(self.goals) > len(boxes) or player in self.goals:
            return []
        if isinstance(boxes, WeightedBoxes):
            return [(player, WeightedBoxes(dict(zip(sorted(self.goals), boxes.weights.values()))))]
        return [(player, self.goals)]
