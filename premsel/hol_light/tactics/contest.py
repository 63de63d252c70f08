"""Runs candidate tactics against each other, and trims the winner."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from premsel.budget import Budget, OutOfTime
from premsel.hol_light.checker.bench import Trials
from premsel.hol_light.tactics.tactic import Step, Tactic
from premsel.library.format import Proof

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


class Contest:
    def __init__(self, trials: Trials, subgoal: int, budget: Budget) -> None:
        self._trials, self._subgoal, self._budget = trials, subgoal, budget

    def round(self, candidates: Iterable[Tactic], seconds: float) -> tuple[list[Success], list[Tactic]]:
        """The successes, best first, and the candidates that ran out of time."""
        successes: list[Success] = []
        unfinished = []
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
        """Drops the theorems and steps that are not needed: in halves first, then singly."""
        budget = self._budget.within(min(seconds + success.seconds, self._budget.left / 4))

        def adopt(steps: Iterable[Step]) -> None:
            nonlocal success
            shorter = Tactic(steps)
            outcome = self._trials.run(shorter.text, [self._subgoal], 1.5 * success.seconds + 0.02, budget)
            if outcome.seconds is not None:
                success = Success(shorter, outcome.seconds)

        with suppress(OutOfTime):
            for place in range(len(success.tactic)):
                size = max(len(success.tactic[place].theorems or ()) // 2, 1)
                while size:
                    end = len(success.tactic[place].theorems or ())
                    while end > 0:
                        step, start = success.tactic[place], max(end - size, 0)
                        fewer = step._replace(
                            theorems=(step.theorems or ())[:start] + (step.theorems or ())[end:]
                        )
                        adopt([*success.tactic[:place], fewer, *success.tactic[place + 1 :]])
                        end = start
                    size //= 2
            for place in reversed(range(len(success.tactic))):
                if len(success.tactic) > 1:
                    adopt([*success.tactic[:place], *success.tactic[place + 1 :]])
        return success
