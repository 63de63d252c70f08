"""Tactics that are worth a try without a prover."""

from collections.abc import Callable, Iterator, Sequence

from premsel.budget import Budget
from premsel.errors import PremselError
from premsel.hol_light.checker.bench import Trials
from premsel.hol_light.tactics.contest import Contest
from premsel.hol_light.tactics.procedures import SET_CONSTANTS, procedures
from premsel.hol_light.tactics.rewrites import is_equation
from premsel.hol_light.tactics.tactic import Tactic, Target, Theorem, using
from premsel.library.format import Proof
from premsel.library.scope import Premise

_SHARE_PER_TACTIC = 0.25


def search(
    target: Target, method: str, premises: Sequence[Premise], trials: Trials, seconds: float, budget: Budget
) -> Proof | None:
    if method not in _METHODS:
        raise PremselError(f"There is no method {method!r}. Use one of {', '.join(_METHODS)}.")
    candidates = _METHODS[method](target, premises)
    successes, _ = Contest(trials, target.number, budget.within(seconds)).round(
        candidates, seconds * _SHARE_PER_TACTIC
    )
    return Contest(trials, target.number, budget).proof(successes) if successes else None


def _closers(target: Target, constants: set[str]) -> Iterator[Tactic]:
    yield from map(Tactic.of, procedures(constants, bool(target.goal.assumptions)))
    if not constants.isdisjoint(SET_CONSTANTS):
        yield Tactic.of(using(target.assuming("SET_TAC")))
    yield Tactic.of(using(target.assuming("MESON_TAC")))


def _decide(target: Target, _premises: Sequence[Premise]) -> Iterator[Tactic]:
    yield Tactic.of(using(target.assuming("REWRITE_TAC")))
    yield Tactic.of(using(target.assuming("SIMP_TAC")))
    yield from _closers(target, target.constants)


def _simplify(target: Target, premises: Sequence[Premise]) -> Iterator[Tactic]:
    statements = target.statements.of(premises)
    theorems = list(map(Theorem.named, statements))
    yield Tactic.of(using(target.assuming("SIMP_TAC"), theorems))


def _unfold(target: Target, premises: Sequence[Premise]) -> Iterator[Tactic]:
    statements = target.statements.of(premises)
    equations = {premise: statement for premise, statement in statements.items() if is_equation(statement)}
    constants = target.constants.union(
        constant.name
        for statement in equations.values()
        for part in statement.parts
        for constant in part.constants
    )
    for closer in _closers(target, constants) if equations else ():
        yield Tactic.of(using(target.assuming("REWRITE_TAC"), map(Theorem.named, equations)), *closer)


_METHODS: dict[str, Callable[[Target, Sequence[Premise]], Iterator[Tactic]]] = {
    "decide": _decide,
    "simplify": _simplify,
    "unfold": _unfold,
}
