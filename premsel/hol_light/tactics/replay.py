"""Turns a prover's premises into a tactic that the kernel accepts."""

from collections.abc import Iterator

from premsel.budget import Budget
from premsel.hol_light.checker.bench import Trials
from premsel.hol_light.tactics.contest import Contest
from premsel.hol_light.tactics.instances import Instances, instance_steps
from premsel.hol_light.tactics.procedures import SET_CONSTANTS, procedures
from premsel.hol_light.tactics.rewrites import is_equation
from premsel.hol_light.tactics.tactic import Step, Tactic, Target, Theorem, using, with_assumptions
from premsel.hol_light.terms import constants
from premsel.library.format import Inference, Proof

_QUICK_SECONDS = 0.08
_INSTANCE_SECONDS = 0.15
_LATER_ROUNDS = ((0.5, 3), (1.2, 1))
"""The seconds for each tactic, and how many of those that ran out of time get them. More would
starve the search, which often finds other premises that replay easily."""


def replay(target: Target, inference: Inference, trials: Trials, budget: Budget) -> Proof | None:
    contest, candidates = Contest(trials, target.number, budget), _Candidates(target, inference)
    successes, slow = contest.round(candidates.from_premises(), _QUICK_SECONDS)
    if not successes:
        instances = instance_steps(target, inference, trials, budget)
        successes, also_slow = contest.round(candidates.from_instances(instances), _INSTANCE_SECONDS)
        slow = [*slow[:1], *also_slow[:2], *slow[1:]]
    for seconds, count in _LATER_ROUNDS:
        if not successes:
            # The final check has to run the winner once more.
            successes, slow = contest.round(slow[:count], min(seconds, budget.left / 2))
    return contest.proof(successes) if successes else None


class _Candidates:
    """Each generator gives the likeliest first."""

    def __init__(self, target: Target, inference: Inference) -> None:
        self._target = target
        statements = target.statements.of(inference.premises)
        names = {
            premise: {constant.name for constant in constants(statement.term)}
            for premise, statement in statements.items()
        }
        self._mentioned = target.constants.union(*names.values())
        self._all = list(map(Theorem.named, statements))
        self._equations = [
            Theorem.named(premise) for premise, statement in statements.items() if is_equation(statement)
        ]
        self._others = [theorem for theorem in self._all if theorem not in self._equations]
        # The translation builds these in, so the prover did not name them.
        self._set_equality = target.helpers("EXTENSION") * ("set" in target.equated_types)
        self._function_equality = target.helpers("FUN_EQ_THM") * ("function" in target.equated_types)
        self._elimination = target.helpers("IN_ELIM_THM") * ("GSPEC" in self._mentioned)
        self._elimination += target.helpers("LET_DEF", "LET_END_DEF") * ("LET" in self._mentioned)
        membership = target.helpers("EXTENSION", "IN_ELIM_THM")
        self._pointwise = [
            theorem.through("REWRITE_RULE", *membership) if "GSPEC" in used else theorem
            for theorem, used in zip(self._all, names.values(), strict=True)
        ]
        self._has_sets = not self._mentioned.isdisjoint(SET_CONSTANTS)

    def from_premises(self) -> Iterator[Tactic]:
        target, theorems, pointwise = self._target, self._all, self._pointwise
        extensionality = self._set_equality + self._function_equality
        built_in = extensionality + self._elimination

        def rewritten(rules: list[Theorem], closer: Step) -> Tactic:
            undischarge = "REPEAT(POP_ASSUM MP_TAC)" if target.goal.assumptions else None
            return Tactic.of(undischarge, using("REWRITE_TAC", rules), closer)

        yield Tactic.of(using(target.assuming("MESON_TAC"), theorems))
        if built_in:
            yield rewritten(built_in, using("MESON_TAC", pointwise))
            yield Tactic.of(using(target.assuming("MESON_TAC"), pointwise, extensionality))
        yield Tactic.of(using(target.assuming("METIS_TAC"), theorems))
        if self._equations:
            yield rewritten(self._equations + self._elimination, using("MESON_TAC", self._others))
            yield rewritten(self._equations + built_in, using("MESON_TAC", pointwise))
        if self._has_sets:
            yield Tactic.of(using(target.assuming("SET_TAC"), theorems))
            yield rewritten(self._equations, using("SET_TAC", self._others))
        if self._function_equality:
            closer = using("SET_TAC" if self._has_sets else "MESON_TAC", self._others)
            yield Tactic.of(
                using("ONCE_REWRITE_TAC", self._function_equality), *rewritten(self._equations, closer)
            )
        for name in ("REWRITE_TAC", "SIMP_TAC"):
            yield Tactic.of(using(target.assuming(name), theorems, self._elimination))
        simplify = using("ASM_SIMP_TAC", theorems, built_in)
        yield Tactic.of("REPEAT STRIP_TAC", simplify, using("ASM_MESON_TAC", pointwise))
        if built_in:
            yield rewritten(built_in, using("METIS_TAC", pointwise))
        for procedure in procedures(self._mentioned, bool(target.goal.assumptions)):
            yield Tactic.of(using(target.assuming("SIMP_TAC"), theorems, built_in), procedure)

    def from_instances(self, instances: Instances) -> Iterator[Tactic]:
        if not instances.steps:
            return
        target, start = self._target, Tactic.of("REPEAT GEN_TAC", *instances.steps)
        rest = [theorem for theorem in self._pointwise if theorem.premises[0] in instances.incomplete]
        built_in = self._set_equality + self._function_equality + self._elimination
        for name in ("MESON_TAC", "METIS_TAC", *(["SET_TAC"] if self._has_sets else [])):
            yield Tactic.of(*start, using(target.assuming("REWRITE_TAC")), using(target.assuming(name), rest))
        for rules in ([], self._equations, built_in):
            simplified = [*start, using(target.assuming("SIMP_TAC"), rules)]
            yield Tactic.of(*simplified, using(target.assuming("MESON_TAC"), rest))
        stripped = Tactic.of(*start, "REPEAT STRIP_TAC")
        yield Tactic.of(
            *stripped, using(with_assumptions("SIMP_TAC"), rest), using(with_assumptions("METIS_TAC"), rest)
        )
        # With the goal's hypotheses assumed first, simplifying discharges the instances' conditions. An
        # instance can discharge only those of the instances that were added before it.
        for steps in (instances.steps, instances.steps[::-1]):
            assumed = Tactic.of("REPEAT STRIP_TAC", *steps, using("ASM_SIMP_TAC"))
            for procedure in procedures(self._mentioned, has_assumptions=True):
                yield Tactic.of(*assumed, procedure)
            yield Tactic.of(*assumed, using("ASM_METIS_TAC", rest))
        yield Tactic.of(*assumed, using("ASM_MESON_TAC", self._pointwise))
