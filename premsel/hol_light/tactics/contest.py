"""Runs candidate tactics against each other, and trims the winner."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from premsel.budget import Budget, OutOfTime
from premsel.hol_light.checker.trials import Trials
from premsel.hol_light.tactics.tactic import Step, Tactic
from premsel.library.attempt import Proof

_INSTANT_SECONDS = 0.05
"""Tactics faster than this count as equally fast."""
_TRIM_SECONDS = 0.6


class Success(NamedTuple):
    tactic: Tactic
    seconds: float

    @property
    def cost(self) -> tuple[int, int]:
        """The fastest wins, and then the shortest. Times within a factor of two are a tie."""
        return int(self.seconds / _INSTANT_SECONDS).bit_length(), len(self.tactic.text)


def trimmed(step: Step, suffices: Callable[[Step], bool]) -> Step:
    """Drops theorems from the step's list while it suffices: in halves first, then singly."""
    size = max(len(step.theorems or ()) // 2, 1)
    with suppress(OutOfTime):
        while size:
            for end in range(len(step.theorems or ()), 0, -size):
                theorems = step.theorems or ()
                fewer = step._replace(theorems=theorems[: max(end - size, 0)] + theorems[end:])
                step = fewer if suffices(fewer) else step
            size //= 2
    return step


class Contest:
    def __init__(self, trials: Trials, subgoal: int, budget: Budget, patience: float) -> None:
        self._trials, self._subgoal, self._budget, self._patience = trials, subgoal, budget, patience

    def round(self, candidates: Iterable[Tactic], seconds: float) -> tuple[list[Success], list[Tactic]]:
        """The successes, best first, and the candidates that ran out of time."""
        successes: list[Success] = []
        unfinished = []
        # The final check has to run the winner once more.
        seconds = min(seconds * self._patience, self._budget.left / 2)
        with suppress(OutOfTime):
            for tactic in dict.fromkeys(candidates):
                best = min(successes, key=lambda success: success.cost, default=None)
                if best and best.cost <= (0, len(tactic.text)) and len(successes) > 2:
                    continue
                # After a success only a faster tactic is of interest.
                limit = min(seconds, max(best.seconds / 2, _INSTANT_SECONDS / 2)) if best else seconds
                outcome = self._trials.run(tactic.text, [self._subgoal], limit, self._budget)
                if outcome.seconds is not None:
                    successes.append(Success(tactic, outcome.seconds))
                elif outcome.timed_out:
                    unfinished.append(tactic)
        return sorted(successes, key=lambda success: success.cost), unfinished

    def proof(self, successes: Sequence[Success], trim_seconds: float = _TRIM_SECONDS) -> Proof:
        winner = self._trimmed(successes[0], trim_seconds)
        alternatives = tuple(success.tactic.text for success in successes[1:4])
        return Proof(winner.tactic.text, winner.tactic.premises, winner.seconds, alternatives)

    def _trimmed(self, success: Success, seconds: float) -> Success:
        """Drops the theorems and steps that are not needed."""
        budget = self._budget.within(min(seconds + success.seconds, self._budget.left / 4))

        def adopt(steps: Iterable[Step]) -> bool:
            nonlocal success
            shorter = Tactic(steps)
            outcome = self._trials.run(shorter.text, [self._subgoal], 1.5 * success.seconds + 0.02, budget)
            if outcome.seconds is not None:
                success = Success(shorter, outcome.seconds)
            return outcome.seconds is not None

        def adopt_at(place: int, step: Step) -> bool:
            return adopt([*success.tactic[:place], step, *success.tactic[place + 1 :]])

        with suppress(OutOfTime):
            for place, step in enumerate(success.tactic):
                trimmed(step, partial(adopt_at, place))
            for place in reversed(range(len(success.tactic))):
                if len(success.tactic) > 1:
                    adopt([*success.tactic[:place], *success.tactic[place + 1 :]])
        return success
