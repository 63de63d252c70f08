"""The search for a proof of one subgoal: what it means to run a slice."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from premsel.budget import Budget, OutOfTime
from premsel.hammer.minimise import Solver, confirm, minimise
from premsel.hammer.race import Loss, race
from premsel.hammer.result import Result, Status
from premsel.hammer.schedule import Slice
from premsel.hammer.selection import Selection
from premsel.library.attempt import Attempt, Inference, Method, Proof, Refutation
from premsel.library.scope import Premise, Scope
from premsel.logic.problem import Problem
from premsel.provers.instances import usage
from premsel.provers.prover import Prover, Verdict
from premsel.provers.runner import Runner
from premsel.ranking.query import Query

_CONSISTENCY_SECONDS = 0.06
_MOST_PATIENCE = 9
_AID_SECONDS, _AID_REPLAY_SECONDS = 0.15, 0.9


@dataclass(frozen=True)
class Tools:
    runner: Runner
    provers: Sequence[Prover]
    jobs: int
    on_slice: Callable[[Slice, str], None]
    """Told when a slice is `running`, and how it ended."""


class Search:
    def __init__(
        self,
        tools: Tools,
        attempt: Attempt,
        subgoal: int,
        scope: Scope,
        selection: Selection,
        schedule: Sequence[Slice],
    ) -> None:
        self._tools, self._attempt, self._subgoal = tools, attempt, subgoal
        self._scope, self._selection = scope, selection
        self._provers = {prover.name: prover for prover in tools.provers}
        self._schedule = [entry for entry in schedule if entry.method or entry.prover in self._provers]
        self._methods: dict[Slice, Method] = {}
        self._checked: dict[tuple[str, frozenset[int], float], Result | Loss] = {}
        self._first_seconds: dict[Slice, float] = {}
        self._unchecked: list[tuple[Premise, ...]] = []
        self._errors: dict[str, str] = {}
        self._some_prover_worked = False

    def run(self, budget: Budget) -> Result:
        available = int(self._selection.allowed.sum())
        # In a small scope many slices come to the same thing.
        distinct: dict[Slice, Slice] = {}
        for entry in self._schedule:
            entry = replace(entry, premises=min(entry.premises, available))
            distinct.setdefault(entry.untimed, entry)
        if not distinct:
            return Result(Status.ERROR, message="No prover is installed or allowed. See `premsel doctor`.")
        if result := race(list(distinct.values()), self._tools.jobs, budget, self.run_slice):
            return result
        if self._unchecked:
            message = "A prover succeeded with these premises, but its proof could not be checked."
            return Result(Status.UNCHECKED, premises=min(self._unchecked, key=len), message=message)
        errors = " ".join(f"{name} stopped with an error: {text}" for name, text in self._errors.items())
        return Result(
            Status.ERROR if errors and not self._some_prover_worked else Status.FAILED, message=errors
        )

    def run_slice(self, entry: Slice, budget: Budget) -> Result | Loss:
        self._tools.on_slice(entry, "running")
        self._first_seconds.setdefault(entry.untimed, entry.seconds)
        outcome: Result | Loss = Loss.FINAL
        try:
            outcome = self._search(entry, budget) if entry.method else self._ask_prover(entry, budget)
        finally:
            ending = "stopped" if budget.over else "failed"
            self._tools.on_slice(entry, ending if isinstance(outcome, Loss) else outcome.status)
        return outcome if isinstance(outcome, Loss) else replace(outcome, method=str(entry))

    def _search(self, entry: Slice, budget: Budget) -> Result | Loss:
        clock, key = Budget(), entry.untimed
        if key not in self._methods:
            self._methods[key] = self._attempt.method(
                self._subgoal, entry.method, _Aide(entry, self._selection, self._aid)
            )
        found = self._methods[key](entry.seconds, budget)
        if isinstance(found, Refutation):
            return Result(Status.COUNTEREXAMPLE, message=found.message)
        if found:
            return self._proved(found)
        return Loss.TIMEOUT if clock.spent > entry.seconds / 2 else Loss.FINAL

    def _aid(
        self, subgoal: int, selection: Selection, count: int, seconds: float, budget: Budget
    ) -> Proof | None:
        """Gives a goal that a method has derived to the schedule's first prover."""
        if first := next((entry for entry in self._schedule if entry.strategy), None):
            inner = Search(self._tools, self._attempt, subgoal, self._scope, selection, ())
            entry = replace(first, premises=count, seconds=seconds)
            with suppress(OutOfTime):
                outcome = inner._ask_prover(entry, budget.within(seconds + _AID_REPLAY_SECONDS))
                return None if isinstance(outcome, Loss) else outcome.proof
        return None

    def _ask_prover(self, entry: Slice, budget: Budget) -> Result | Loss:
        prover = self._provers[entry.prover]
        premises = self._selection.premises(entry.premises, entry.ranker)
        problem = self._attempt.problem(self._subgoal, premises, entry.encoding, budget)
        if not prover.accepts(problem):
            return Loss.FINAL
        limit = budget.within(entry.seconds)
        answer = self._solver(entry)(problem, limit)
        if answer.verdict is Verdict.ERROR:
            self._errors[prover.name] = answer.complaint
            return Loss.FINAL
        self._some_prover_worked = True
        if answer.verdict is Verdict.THEOREM:
            return self.check(entry, problem.keeping(answer.used), limit.spent, budget)
        is_everything = self._attempt.complete and len(premises) == self._scope.corpus.visible.sum()
        if answer.verdict is Verdict.SATISFIABLE and is_everything:
            message = f"{prover.name} found that the goal does not follow from the facts in scope."
            return Result(Status.COUNTEREXAMPLE, message=message)
        return Loss.TIMEOUT if answer.verdict is Verdict.TIMEOUT else Loss.FINAL

    def check(self, entry: Slice, core: Problem, took: float, budget: Budget) -> Result | Loss:
        """What comes of a slice's claim that `core` is a theorem."""
        return self._once(entry, core, lambda: self._confirm(entry, core, took, budget))

    def _confirm(self, entry: Slice, core: Problem, took: float, budget: Budget) -> Result | Loss:
        self._unchecked.append(self._premises(core))
        finder = self._solver(entry)
        others = [
            partial(self._tools.runner.run, prover, prover.plain_options)
            for prover in self._tools.provers
            if prover.accepts(core)
        ]
        confirmed = confirm(core, [finder, *others], took, budget)
        if confirmed is None and self._attempt.trusts_provers:
            return Loss.FINAL
        solve, took = confirmed or (finder, took)
        needed = minimise(core, solve, took, budget) if confirmed else core
        premises = self._premises(needed)
        if premises and self._attempt.trusts_provers:
            alone = solve(replace(needed, goal=None), budget.within(_CONSISTENCY_SECONDS + took))
            if alone.verdict is Verdict.THEOREM:
                names = ", ".join(premise.name for premise in premises)
                message = f"The axioms contradict each other without the goal: {names}."
                return Result(Status.ERROR, premises=premises, message=message)
        replay = partial(self._replay, entry, premises, budget)
        return self._once(entry, needed, replay) if len(needed.labels) < len(core.labels) else replay()

    def _replay(self, entry: Slice, premises: tuple[Premise, ...], budget: Budget) -> Result | Loss:
        self._unchecked.append(premises)
        inference = Inference(
            premises, entry.encoding, partial(usage, self._tools.runner), self._patience(entry)
        )
        proof = self._attempt.replay(self._subgoal, inference, budget)
        if proof:
            return self._proved(proof)
        return Loss.TIMEOUT if inference.patience < _MOST_PATIENCE else Loss.FINAL

    def _once(self, entry: Slice, problem: Problem, work: Callable[[], Result | Loss]) -> Result | Loss:
        """Premises that another slice is checking just now count as a loss for this one."""
        key = entry.encoding, frozenset(problem.labels), self._patience(entry)
        if key not in self._checked:
            self._checked[key] = Loss.FINAL
            self._checked[key] = work()
        return self._checked[key]

    def _patience(self, entry: Slice) -> float:
        """How many times its first limit the slice now has."""
        return round(entry.seconds / self._first_seconds.get(entry.untimed, entry.seconds))

    def _solver(self, entry: Slice) -> Solver:
        assert entry.strategy
        return partial(self._tools.runner.run, self._provers[entry.prover], entry.strategy.arguments)

    def _premises(self, problem: Problem) -> tuple[Premise, ...]:
        return tuple(map(self._scope.premise, problem.labels))

    def _proved(self, proof: Proof) -> Result | Loss:
        # A replay may have reached for a standard theorem that the user has ruled out.
        is_allowed = all(self._selection.allowed[premise.position] for premise in proof.premises)
        return Result(Status.PROVED, proof, proof.premises) if is_allowed else Loss.FINAL


class _Aide:
    """Serves one method, at the number of premises that its slice has."""

    def __init__(
        self,
        entry: Slice,
        selection: Selection,
        ask: Callable[[int, Selection, int, float, Budget], Proof | None],
    ) -> None:
        self._entry, self._allowed, self._ask = entry, selection.allowed, ask
        self._selection = lru_cache(256)(selection.at)

    def premises(self, features: bytes) -> list[Premise]:
        return self._selection(features).premises(self._entry.premises, self._entry.ranker)

    def query(self, features: bytes) -> Query:
        return self._selection(features).query

    def allows(self, premise: Premise) -> bool:
        return bool(self._allowed[premise.position])

    def prove(self, subgoal: int, features: bytes, effort: int, budget: Budget) -> Proof | None:
        count, seconds = self._entry.premises * 2**effort, _AID_SECONDS * 3**effort
        return self._ask(subgoal, self._selection(features), count, seconds, budget)
