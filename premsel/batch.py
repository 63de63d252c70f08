"""Proves goals one after another, and writes the proofs into their files if asked to."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from premsel.errors import PremselError
from premsel.hammer.result import Result, Status
from premsel.library.document import Goal
from premsel.workspace import Workspace


def prove_in_turn(
    workspace: Workspace,
    goals: Iterable[Goal],
    prove: Callable[[Goal], Result],
    *,
    write: bool,
    repair: bool = False,
) -> Iterator[Result]:
    """One result for each goal, in order. Only a repair is written over a finished proof."""
    if not write:
        yield from map(prove, goals)
        return
    for group in by_phrase(goals):
        # What has been written so far moves later goals, and fills holes in their premises.
        results = [(goal, prove(goal)) for goal in (workspace.current(goal) or goal for goal in group)]
        proved = {goal: result for goal, result in results if result.proof and (goal.claim.is_open or repair)}
        problem = ""
        try:
            if proved:
                workspace.write(proved)
        except PremselError as error:
            problem = str(error)
        for goal, result in results:
            if goal in proved and problem:
                yield replace(result, status=Status.ERROR, message=problem)
            elif result.proof and goal not in proved:
                yield replace(
                    result, message=f"{result.message} Its finished proof was left as it is.".strip()
                )
            else:
                yield result


def by_phrase(goals: Iterable[Goal]) -> Iterator[list[Goal]]:
    """The goals of one phrase must be edited together, for a goal is lost once its phrase changes."""
    return (list(group) for _, group in groupby(goals, lambda goal: (goal.document, goal.phrase)))
