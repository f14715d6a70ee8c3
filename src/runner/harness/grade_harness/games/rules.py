"""A course's own puzzle. Its rules come with the level, so no file of the student's can stand in for them."""

from __future__ import annotations

import sys
import types
from collections.abc import Sequence
from typing import Any

from ..problem import Action, Problem


class Rules(Problem[Any]):
    def __init__(self, level: dict[str, Any], keeps_trace: bool) -> None:
        module = sys.modules["grade_rules"] = types.ModuleType("grade_rules")
        exec(compile(level["source"], f"<{level['file']}>", "exec"), vars(module))
        self._puzzle = module.Puzzle(level["text"])
        self._names: list[str] = level["actions"]
        self._places = {name: place for place, name in enumerate(self._names)}
        # The last way that `_state` followed: its actions, and the states before and after each.
        self._way: list[int] = []
        self._passed = [self._puzzle.start]
        super().__init__(level, keeps_trace)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._puzzle, name)

    def is_goal(self, state: Any) -> bool:
        return bool(self._puzzle.is_goal(state))

    def _successors(self, state: Any) -> list[tuple[Action, Any, int]]:
        return [(action, child, int(cost)) for action, child, cost in self._puzzle.successors(state)]

    def _state(self, numbers: Sequence[int]) -> Any:
        """The numbers are the actions from the start. Most lists begin as the one before did."""
        shared = 0
        while shared < min(len(numbers), len(self._way)) and numbers[shared] == self._way[shared]:
            shared += 1
        del self._passed[shared + 1 :]
        for number in numbers[shared:]:
            successors = self._puzzle.successors(self._passed[-1])
            self._passed.append(next(child for action, child, _ in successors if action == self._names[number]))
        self._way = list(numbers)
        return self._passed[-1]

    def _action(self, given: object) -> str | None:
        return given if isinstance(given, str) and given in self._places else None

    def _step(self, action: str) -> str:
        return str(self._places[action])
