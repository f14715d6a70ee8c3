"""Calling a student's search on many small graphs, each given as the text of a `.graph` file."""

from __future__ import annotations

import os
import sys
import threading
import traceback
from collections.abc import Sequence
from typing import Any

from .calls import adapt_heuristic
from .failure import Failure, format_frames
from .problem import Action, Problem
from .searching import call_search
from .student import StudentModule

Pair = tuple[int, int]

MAX_EXPANSIONS = 10_000
POLL_SECONDS = 0.02
# One graph takes well under a millisecond. This is for a loop that expands nothing.
MAX_SECONDS_A_GRAPH = 3


def pair(name: str) -> Pair:
    return divmod(ord(name) - ord("A"), 3)


class Trial(Problem[Pair]):
    """One graph.

    States are pairs of small numbers, and an action is the name of the state that it leads to.
    """

    def __init__(self, text: str) -> None:
        self._edges: dict[Pair, list[tuple[Action, Pair, int]]] = {}
        self._names: dict[Pair, str] = {}
        self._expansions: list[Pair] = []
        estimates: dict[Pair, int] = {}
        for words in map(str.split, text.splitlines()):
            if len(words) == 4 and words[1] == "->":
                source, target = pair(words[0]), pair(words[2])
                self._names[source], self._names[target] = words[0], words[2]
                self._edges.setdefault(source, []).append((words[2], target, int(words[3])))
                self._edges.setdefault(target, [])
            elif len(words) == 2 and words[0] == "goal:":
                self.goal = self._goal = pair(words[1])
            elif len(words) == 2 and len(words[0]) == 1:
                estimates[pair(words[0])] = int(words[1])
        super().__init__({"start": pair("S")}, False)
        self._heuristic = adapt_heuristic(lambda state: estimates[state] if estimates else 0, self)

    def is_goal(self, state: Pair) -> bool:
        return state == self._goal

    def successors(self, state: Pair) -> list[tuple[Action, Pair, int]]:
        if len(self._expansions) == MAX_EXPANSIONS:
            most = max(self._names, key=self._expansions.count)
            repeats = f"{self._expansions.count(most):,} of them of {self._names[most]}"
            raise Failure("timeout", f"your search was stopped after {MAX_EXPANSIONS:,} expansions, {repeats}")
        found = super().successors(state)
        self._expansions.append(state)
        return found

    def _successors(self, state: Pair) -> list[tuple[Action, Pair, int]]:
        return list(self._edges[state])

    def _state(self, numbers: Sequence[int]) -> Pair:
        return numbers[0], numbers[1]

    def _action(self, given: object) -> str | None:
        return given if isinstance(given, str) and given in self._names.values() else None

    def _goal_states(self) -> list[Pair]:
        return [self._goal]

    def _report(self, plan: list[str] | None, failure: Failure | None = None) -> dict[str, Any]:
        report: dict[str, Any] = {
            "expanded": "".join([self._names[state] for state in self._expansions]),
            "plan": None if plan is None else "".join(plan),
        }
        if failure:
            trace = failure.trace.replace(os.getcwd() + os.sep, "")
            report.update(failure={"kind": failure.kind, "message": failure.message}, traceback=trace)
        return report


def try_graphs(job: dict[str, Any], student: StudentModule) -> list[dict[str, Any]]:
    """A report for each graph, up to the first failure that would be slow to repeat."""
    name, reports = job["call"], list[dict[str, Any]]()
    problems = [Trial(text) for text in job["trials"]]
    student.function(name)

    def call_on_each() -> None:
        for problem in problems:
            # So that a search which breaks ties at random does the same when it is tried again.
            getattr(sys.modules.get("random"), "seed", int)(0)
            try:
                reports.append(problem._report(call_search(name, student, problem, bool(job.get("heuristic")))[0]))
            except Failure as failure:
                reports.append(problem._report(None, failure))
                if failure.kind != "crashed" or failure.message.endswith("RecursionError"):
                    return

    thread = threading.Thread(target=call_on_each, daemon=True)
    thread.start()
    # Polls are counted in place of seconds, since a busy machine delays them as it delays the search.
    seconds, done, polls = min(MAX_SECONDS_A_GRAPH, job["seconds"] / 2), 0, 0
    while thread.is_alive():
        thread.join(POLL_SECONDS)
        done, polls = len(reports), (polls + 1 if len(reports) == done else 0)
        if polls * POLL_SECONDS > seconds and done < len(problems):
            stuck = Failure("timeout", f"your search had not returned after {seconds:g} s", place_of(thread))
            return [*reports[:done], problems[done]._report(None, stuck)]
    return reports


def place_of(thread: threading.Thread) -> str:
    """The student's lines that it is running."""
    frame = sys._current_frames().get(thread.ident or 0)
    frames = (
        [it for it in traceback.walk_stack(frame) if it[0].f_code.co_filename != threading.__file__] if frame else []
    )
    return "It was here:\n" + format_frames(reversed(frames))
