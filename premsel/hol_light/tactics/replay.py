"""Turns a prover's premises into a tactic that the kernel accepts."""

from collections.abc import Iterator, Mapping

from premsel.budget import Budget
from premsel.hol_light.checker.bench import Trials
from premsel.hol_light.checker.statements import Statement
from premsel.hol_light.tactics.contest import Contest
from premsel.hol_light.tactics.procedures import SET_CONSTANTS, procedures
from premsel.hol_light.tactics.rewrites import is_equation
from premsel.hol_light.tactics.tactic import Tactic, Target, Theorem, using, with_assumptions
from premsel.hol_light.terms import constants
from premsel.library.format import Inference, Proof
from premsel.library.scope import Premise

_ROUND_SECONDS = (0.08, 0.4, 1.5)
_FINALISTS = (100, 4, 2)


def replay(target: Target, inference: Inference, trials: Trials, budget: Budget) -> Proof | None:
    contest = Contest(trials, target.number, budget)
    candidates = list(_candidates(target, target.statements.of(inference.premises)))
    for seconds, finalists in zip(_ROUND_SECONDS, _FINALISTS, strict=True):
        # The final check has to run the winner once more.
        successes, candidates = contest.round(candidates[:finalists], min(seconds, budget.left / 2))
        if successes:
            return contest.proof(successes)
    return None


def _candidates(target: Target, statements: Mapping[Premise, Statement]) -> Iterator[Tactic]:
    """The likeliest first."""
    used = {
        premise: {constant.name for constant in constants(statement.term)}
        for premise, statement in statements.items()
    }
    mentioned = target.constants.union(*used.values())
    theorems = [Theorem.named(premise) for premise in statements]
    equations = [
        Theorem.named(premise) for premise, statement in statements.items() if is_equation(statement)
    ]
    others = [theorem for theorem in theorems if theorem not in equations]
    meson, metis, rewrite, simp, sets = map(
        target.assuming, ("MESON_TAC", "METIS_TAC", "REWRITE_TAC", "SIMP_TAC", "SET_TAC")
    )

    # The translation builds these in, so the prover did not name them.
    extensionality = target.helpers(
        *(["EXTENSION"] if "set" in target.equated_types else []),
        *(["FUN_EQ_THM"] if "function" in target.equated_types else []),
    )
    elimination = target.helpers(
        *(["IN_ELIM_THM"] if "GSPEC" in mentioned else []),
        *(["LET_DEF", "LET_END_DEF"] if "LET" in mentioned else []),
    )
    pointwise = [
        Theorem.named(premise).through("REWRITE_RULE", *target.helpers("EXTENSION", "IN_ELIM_THM"))
        if "GSPEC" in names
        else Theorem.named(premise)
        for premise, names in used.items()
    ]
    undischarge = "REPEAT(POP_ASSUM MP_TAC)" if target.goal.assumptions else None
    has_sets = not mentioned.isdisjoint(SET_CONSTANTS)

    yield Tactic.of(using(meson, theorems))
    if extensionality or elimination:
        yield Tactic.of(
            undischarge, using("REWRITE_TAC", extensionality, elimination), using("MESON_TAC", pointwise)
        )
        yield Tactic.of(using(meson, pointwise, extensionality))
    yield Tactic.of(using(metis, theorems))
    if equations:
        yield Tactic.of(undischarge, using("REWRITE_TAC", equations, elimination), using("MESON_TAC", others))
        yield Tactic.of(
            undischarge,
            using("REWRITE_TAC", equations, extensionality, elimination),
            using("MESON_TAC", pointwise),
        )
    if has_sets:
        yield Tactic.of(using(sets, theorems))
        yield Tactic.of(undischarge, using("REWRITE_TAC", equations), using("SET_TAC", others))
    yield Tactic.of(using(rewrite, theorems, elimination))
    yield Tactic.of(using(simp, theorems, elimination))
    yield Tactic.of(
        "REPEAT STRIP_TAC",
        using(with_assumptions("SIMP_TAC"), theorems, extensionality, elimination),
        using(with_assumptions("MESON_TAC"), pointwise),
    )
    if extensionality or elimination:
        yield Tactic.of(
            undischarge, using("REWRITE_TAC", extensionality, elimination), using("METIS_TAC", pointwise)
        )
    for procedure in procedures(mentioned, bool(target.goal.assumptions)):
        yield Tactic.of(using(simp, theorems, extensionality, elimination), procedure)
