"""Proving a HOL Light goal in the checker."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager

from premsel.budget import Budget, OutOfTime
from premsel.errors import PremselError
from premsel.hol_light.checker.bench import Bench
from premsel.hol_light.checker.connection import Connection, Died
from premsel.hol_light.checker.loader import failures_in, state_at
from premsel.hol_light.checker.plan import Plan
from premsel.hol_light.checker.site import Site
from premsel.hol_light.checker.statements import Statements, describe_scope
from premsel.hol_light.checker.states import States
from premsel.hol_light.layout import HolLayout
from premsel.hol_light.reading.quotations import statement_features
from premsel.hol_light.reading.typed import typed_features
from premsel.hol_light.tactics import direct, joining
from premsel.hol_light.tactics.replay import replay
from premsel.hol_light.tactics.tactic import Target
from premsel.hol_light.translation.problems import build
from premsel.library.document import Goal
from premsel.library.format import Failures, Inference, Loading, Proof, Subgoal
from premsel.library.scope import Premise, Scope
from premsel.logic.problem import Problem
from premsel.settings import Settings

_CHECK_SECONDS = 0.15


def start_attempt(goal: Goal, scope: Scope, loading: Loading, settings: Settings) -> "HolAttempt":
    layout = scope.layout
    assert isinstance(layout, HolLayout)
    if layout.installation is None:
        raise PremselError(layout.diagnostics[0][1].message)
    site, plan, states = Site(goal), Plan(layout), States()
    for _ in range(3):
        state = state_at(plan, states, loading, settings)
        socket, failures = states.socket(state.key), failures_in(plan, state)
        loading.failed(failures)
        try:
            with ExitStack() as cleanup:
                bench = Bench(cleanup.enter_context(closing(Connection.to(socket))), socket, site)
                with closing(bench.fork()) as toplevel:
                    describe_scope(toplevel, scope, failures, loading)
                cleanup.pop_all()
            return HolAttempt(goal, site, bench, failures)
        except Died:
            states.stop(state)
    raise PremselError("HOL Light keeps stopping. Is the machine out of memory?")


class HolAttempt:
    trusts_provers = False
    complete = False

    def __init__(self, goal: Goal, site: Site, bench: Bench, failures: Failures) -> None:
        self._goal, self._site, self._bench, self._failures = goal, site, bench, failures
        self._cleanup = ExitStack()
        self._cleanup.callback(bench.close)
        self._targets: list[Target] = []
        self.seconds_to_conclude = _CHECK_SECONDS

    def subgoals(self, scope: Scope, budget: Budget) -> list[Subgoal]:
        with _explained():
            captured = self._bench.capture(budget)
            toplevel = self._cleanup.enter_context(closing(self._bench.fork()))
        statements = Statements(toplevel, self._site.local_names(), self._failures, budget)
        self._targets = [Target(number, goal, scope, statements) for number, goal in enumerate(captured)]
        self.seconds_to_conclude += 1.2 * self._bench.script_seconds
        claim, subgoals = self._goal.claim, []
        for goal in captured:
            # The author's own text is closer than the printer's to how the facts are written.
            is_as_written = not claim.is_hole and any(
                span.of(self._goal.source).endswith("`") for span in claim.heading
            )
            text = goal.text.replace("\n?- ", " ==> ").replace("\n", " /\\ ")
            from_text = claim.features if is_as_written else statement_features(claim.names, text)
            subgoals.append(
                Subgoal(goal.text, from_text + typed_features(*goal.assumptions, goal.conclusion))
            )
        return subgoals

    def problem(self, subgoal: int, premises: Sequence[Premise], encoding: str, budget: Budget) -> Problem:
        with _explained():
            statements = self._targets[subgoal].statements.of(premises)
        facts = [
            (premise.position, part) for premise, statement in statements.items() for part in statement.parts
        ]
        return build(self._targets[subgoal].formula, facts, encoding, budget)

    def replay(self, subgoal: int, inference: Inference, budget: Budget) -> Proof | None:
        with _explained(), self._bench.trials() as trials:
            return replay(self._targets[subgoal], inference, trials, budget)

    def search(
        self, subgoal: int, method: str, premises: Sequence[Premise], seconds: float, budget: Budget
    ) -> Proof | None:
        with _explained(), self._bench.trials() as trials:
            return direct.search(self._targets[subgoal], method, premises, trials, seconds, budget)

    def conclude(self, proofs: Sequence[Proof], budget: Budget) -> Proof | None:
        premises = tuple(dict.fromkeys(premise for proof in proofs for premise in proof.premises))
        seconds = sum(proof.replay_seconds for proof in proofs)
        try:
            with _explained():
                for text in self._joined(proofs, 2 * seconds + 0.05, budget):
                    if self._bench.accepts(text, len(proofs), budget):
                        words = set(re.findall(r"[\w'.]+", text))
                        alternatives = (
                            tuple(map(self._site.fitted, proofs[0].alternatives)) if len(proofs) == 1 else ()
                        )
                        return Proof(
                            text,
                            tuple(premise for premise in premises if premise.name in words),
                            seconds,
                            alternatives,
                        )
        except OutOfTime:
            return None
        return None

    def close(self) -> None:
        self._cleanup.close()

    def _joined(self, proofs: Sequence[Proof], seconds: float, budget: Budget) -> Iterator[str]:
        """Texts for the hole that are known to close each subgoal, the neatest first."""
        if len({proof.text for proof in proofs}) == 1:
            yield self._site.fitted(proofs[0].text)
            return
        with self._bench.trials() as trials:

            def closing_all(tactics: Iterator[str]) -> Iterator[str]:
                for tactic in tactics:
                    if trials.run(tactic, range(len(proofs)), seconds, budget).seconds is not None:
                        yield self._site.fitted(tactic)

            yield from closing_all(joining.single_tactics(proofs))
            if self._site.follows_then and self._bench.script_runs_through:
                yield joining.one_for_each(proofs)
            yield from closing_all(joining.first_that_closes(proofs))
        yield joining.in_turn(proofs)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Died:
        raise PremselError("HOL Light stopped during the attempt. Try again.") from None
