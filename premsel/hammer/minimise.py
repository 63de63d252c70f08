"""Shrinks a solved problem to the premises that it needs, and confirms them."""

from collections.abc import Callable, Sequence

from premsel.budget import Budget
from premsel.logic.problem import Problem
from premsel.provers.prover import Answer, Verdict

Solver = Callable[[Problem, Budget], Answer]

_CONFIRM_SECONDS = (0.15, 0.5)
_TRIAL_SECONDS = 0.02
_TRIALS_SECONDS = 0.4


def confirm(
    problem: Problem, solvers: Sequence[Solver], took: float, budget: Budget
) -> tuple[Solver, float] | None:
    """A solver that proves exactly this problem, with the time that it needs.

    The one that found the proof may fail without the other premises, whose terms guided it.
    """
    for seconds in (_CONFIRM_SECONDS[0], _CONFIRM_SECONDS[1] + took):
        for solve in solvers:
            trial = budget.within(seconds)
            if solve(problem, trial).verdict is Verdict.THEOREM:
                return solve, trial.spent
    return None


def minimise(problem: Problem, solve: Solver, took: float, budget: Budget) -> Problem:
    """Drops premises one at a time, the worst ranked first. Whatever is returned has been proved."""
    trials = budget.within(min(_TRIALS_SECONDS + 2 * took, budget.left / 4))
    for label in reversed(problem.labels):
        smaller = problem.without(label)
        if solve(smaller, trials.within(_TRIAL_SECONDS + 1.5 * took)).verdict is Verdict.THEOREM:
            problem = smaller
    return problem
