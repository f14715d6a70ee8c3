"""The `problem` that a student's function gets, and the log of what it expanded."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from typing import Any, Callable, Generic, TypeVar

from .editions import EDITIONS, spellings

State = TypeVar("State", bound=Hashable)
Action = Any

# The order of expansion is recorded until this many successors have been listed.
MAX_TRACED = 1_000_000


class ExpansionLog(Generic[State]):
    """The distinct states that were expanded, and if asked, each one's first expansion."""

    def __init__(self, start: State, keeps_trace: bool) -> None:
        self.expanded: set[State] = set()
        # Calls of `successors`, and those of them on the start.
        self.calls = self.starts = 0
        self.room = MAX_TRACED if keeps_trace else 0
        self.state_numbers = {start: 0}
        self.action_numbers: dict[Action, int] = {}
        # For each expansion: the state, then the action, state and cost of each successor.
        self.trace: list[list[int]] = []

    def add(self, state: State, successors: list[tuple[Action, State, int]]) -> None:
        self.expanded.add(state)
        if self.room <= 0:
            return
        self.room -= len(successors)
        states, actions = self.state_numbers, self.action_numbers
        row = [states.setdefault(state, len(states))]
        for action, child, cost in successors:
            row += (actions.setdefault(action, len(actions)), states.setdefault(child, len(states)), cost)
        self.trace.append(row)


@cache
def subclass_of(classes: frozenset[type]) -> type:
    return type("Problem", tuple(sorted(classes, key=lambda own: -len(own.__mro__))), {})


class Problem(ABC, Generic[State]):
    """A level as a search problem. Names that start with an underscore are the harness's own."""

    # The student's own classes that `isinstance` takes it for.
    _passes_for: frozenset[type] = frozenset()

    def __init__(self, level: dict[str, Any], keeps_trace: bool) -> None:
        if "rows" in level:
            self.rows: int = level["rows"]
            self.cols: int = level["cols"]
        self.start = self.initial = self._start = self._state(level["start"])
        self.initial_state = self.start_state = self.startState = self.start
        # Berkeley's heuristics keep their tables here.
        self.heuristicInfo: dict[Any, Any] = {}
        self.heuristic_info = self.heuristicInfo
        self._log = ExpansionLog(self.start, keeps_trace)
        self._heuristic: Callable[[Any], Any] | None = None
        self._latest: tuple[State, list[tuple[Action, State, int]]] | None = None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for ours, names in EDITIONS.items():
            for name in set().union(*map(spellings, names)):
                setattr(cls, name, getattr(cls, ours))

    @abstractmethod
    def is_goal(self, state: State) -> bool:
        """Whether the level is solved in this state."""

    @abstractmethod
    def _successors(self, state: State) -> list[tuple[Action, State, int]]:
        """The rules of the game. A call is not counted."""

    @abstractmethod
    def _state(self, numbers: Sequence[int]) -> State:
        """The state that `grade` writes as these numbers."""

    @abstractmethod
    def _action(self, given: object) -> Action | None:
        """What a student's plan holds as an action, legal or not. None if it is no action at all."""

    def _step(self, action: Action) -> str:
        """An action in the notation of the report."""
        return str(action)

    def _goal_states(self) -> list[State]:
        """Goal states that are known without search."""
        return []

    def _expanded_cells(self) -> Iterable[int]:
        """In the order of their first expansion, in a game whose searches can be drawn so."""
        return ()

    def successors(self, state: State) -> list[tuple[Action, State, int]]:
        """`(action, state, cost)` for each legal action. This expands the state."""
        found = self._successors(state)
        log = self._log
        log.calls += 1
        log.starts += state == self._start
        if state not in log.expanded:
            log.add(state, found)
        return found

    def _follow(self, state: State, action: Action) -> tuple[State, int] | None:
        if self._latest is None or self._latest[0] is not state:
            self._latest = (state, self._successors(state))
        for own, child, cost in self._latest[1]:
            if own == action:
                return child, cost
        return None

    def _take(self, state: State, action: Action) -> tuple[State, int]:
        taken = self._follow(state, action)
        if taken is None:
            raise ValueError(f"{action!r} is not a legal action in the state {state!r}")
        return taken

    def _was_searched(self, plan: Sequence[Action]) -> bool:
        """Whether `successors` gave each legal step of the plan. A search from the goal sees it backwards."""
        state = self._start
        for action in plan:
            taken = self._follow(state, action)
            if taken is None:
                break
            if state not in self._log.expanded and taken[0] not in self._log.expanded:
                return False
            state = taken[0]
        return True

    def __deepcopy__(self, memo: object) -> Problem[State]:
        # Expansions of a copy would go uncounted.
        return self

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """What `isinstance` falls back on. Inheriting from the student's classes would bring their empty methods."""
        return subclass_of(self._passes_for) if self._passes_for else type(self)

    # The methods of other editions, which `EDITIONS` names.

    def actions(self, state: State) -> list[Action]:
        self._latest = (state, self.successors(state))
        return [action for action, _, _ in self._latest[1]]

    def result(self, state: State, action: Action) -> State:
        return self._take(state, action)[0]

    def action_cost(self, state: State, action: Action, child: State | None = None) -> int:
        return self._take(state, action)[1]

    def path_cost(self, cost: float, state: State, action: Action, child: State) -> float:
        return cost + self._take(state, action)[1]

    def h(self, node: object, problem: object = None) -> Any:
        """The part's heuristic, or 0 if it names none."""
        return 0 if self._heuristic is None else self._heuristic(node)

    def _get_start(self) -> State:
        return self.start

    def _children(self, state: State) -> list[tuple[State, Action, int]]:
        return [(child, action, cost) for action, child, cost in self.successors(state)]

    def _cost_of_actions(self, actions: Iterable[Action]) -> int:
        state, total = self.start, 0
        for action in actions:
            state, cost = self._take(state, action)
            total += cost
        return total
