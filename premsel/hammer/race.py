"""Runs slices on a few threads until one of them settles the matter."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from typing import TypeVar

from premsel.budget import Budget, OutOfTime
from premsel.hammer.schedule import Slice

_GROWTH = 3

_Outcome = TypeVar("_Outcome")


class Loss(Enum):
    FINAL = auto()
    """More time would not help this slice."""
    TIMEOUT = auto()


def race(
    slices: Sequence[Slice], jobs: int, budget: Budget, run: Callable[[Slice, Budget], _Outcome | Loss]
) -> _Outcome | None:
    """The first outcome. Slices that ran out of time go round again with more."""
    pending, outcomes = deque(slices), list[_Outcome]()
    running, lock = budget.within(), threading.Lock()

    def work() -> None:
        while not running.over:
            with lock:
                if not pending:
                    return
                current = pending.popleft()
            outcome: _Outcome | Loss = Loss.FINAL
            try:
                with suppress(OutOfTime):
                    outcome = run(current, running)
            except BaseException:
                running.cancel()
                raise
            if outcome is Loss.TIMEOUT:
                pending.append(replace(current, seconds=current.seconds * _GROWTH))
            elif not isinstance(outcome, Loss):
                outcomes.append(outcome)
                running.cancel()

    with ThreadPoolExecutor(jobs, "slice") as pool:
        try:
            for worker in [pool.submit(work) for _ in range(min(jobs, len(slices)))]:
                worker.result()
        finally:
            running.cancel()
    return outcomes[0] if outcomes else None
