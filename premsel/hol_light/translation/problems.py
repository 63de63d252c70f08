"""Builds a first-order problem from a goal and facts, in one of the encodings."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from premsel.budget import Budget, OutOfTime
from premsel.errors import PremselError
from premsel.hol_light.terms import BOOL, Const, Term, Var, instantiated
from premsel.hol_light.translation import bridges
from premsel.hol_light.translation.arithmetic import is_natural
from premsel.hol_light.translation.first_order import Meaning, Translator, Use
from premsel.hol_light.translation.monomorph import Substitution, instances
from premsel.hol_light.translation.parts import Part
from premsel.hol_light.translation.tags import tagged
from premsel.logic import terms as logic
from premsel.logic.problem import Axiom, Formula, Problem

TAGS, SORTS, ARITHMETIC = "tags", "sorts", "arithmetic"


class Instance(NamedTuple):
    """The origin of an axiom."""

    part: Part
    substitution: Substitution


class _Piece(NamedTuple):
    formula: Formula
    support: dict[object, Formula]
    """The definitions and side conditions that it relies on, under keys that all pieces share."""
    uses: dict[logic.Symbol, Use]
    meanings: dict[logic.Symbol, Meaning]
    has_booleans: bool


def build(goal: Part, facts: Sequence[tuple[int, Part]], encoding: str, budget: Budget) -> Problem:
    """`facts` are labelled, and in order of rank."""
    if encoding not in (TAGS, SORTS, ARITHMETIC):
        raise PremselError(f"There is no encoding {encoding!r}. Use {TAGS}, {SORTS} or {ARITHMETIC}.")
    parts = [part for _, part in facts]
    chosen: list[list[Substitution]] = (
        [[()]] * len(parts) if encoding == TAGS else instances(goal.constants, parts, budget)
    )
    pieces, axioms = [_instance(goal, (), encoding)], []
    for (label, part), substitutions in zip(facts, chosen, strict=True):
        if budget.over:
            raise OutOfTime
        for substitution in substitutions:
            pieces.append(_instance(part, substitution, encoding))
            axioms.append(Axiom(pieces[-1].formula, label, Instance(part, substitution)))
    uses = {symbol: use for piece in pieces for symbol, use in piece.uses.items()}
    glue = [
        _bridge(*gap, encoding) for gap in bridges.arity_gaps(uses.values(), ignoring_types=encoding == TAGS)
    ]
    if any(piece.has_booleans for piece in pieces):
        glue.append(_two_booleans(encoding))
    support = {key: formula for piece in pieces + glue for key, formula in piece.support.items()}
    axioms += [Axiom(formula) for formula in (*support.values(), *(piece.formula for piece in glue))]
    return Problem(tuple(axioms), pieces[0].formula)


def meanings(problem: Problem, goal: Part, encoding: str) -> dict[logic.Symbol, Meaning]:
    """What the symbols of a problem with sorts stand for."""
    origins = [axiom.origin for axiom in problem.axioms if isinstance(axiom.origin, Instance)]
    pieces = [_instance(*origin, encoding) for origin in (Instance(goal, ()), *origins)]
    return {symbol: meaning for piece in pieces for symbol, meaning in piece.meanings.items()}


@lru_cache(1 << 13)
def _instance(part: Part, substitution: Substitution, encoding: str) -> _Piece:
    term: Term = instantiated(part.term, dict(substitution))
    return _piece(lambda translator: translator.formula(term, {}), encoding)


@lru_cache(1 << 10)
def _bridge(head: Const | Var, fewer: int, more: int, encoding: str) -> _Piece:
    return _piece(lambda translator: bridges.arity_bridge(translator, head, fewer, more), encoding)


@lru_cache
def _two_booleans(encoding: str) -> _Piece:
    return _piece(bridges.two_booleans, encoding)


def _piece(translate: Callable[[Translator], logic.Term], encoding: str) -> _Piece:
    translator = Translator(is_arithmetic=encoding == ARITHMETIC)
    main = Formula(translate(translator))
    support: dict[object, Formula] = {
        symbol: Formula(term) for symbol, term in translator.definitions.items()
    }
    has_booleans = any(BOOL.text in formula.sorts for formula in (main, *support.values()))
    for symbol in translator.naturals:
        variables = [logic.Variable(str(place), sort) for place, sort in enumerate(symbol.arguments)]
        support[symbol, "is natural"] = Formula(
            logic.for_all(variables, is_natural(logic.apply(symbol, *variables)))
        )
    if encoding == TAGS:
        main = Formula(tagged(main.term))
        support = {key: Formula(tagged(formula.term)) for key, formula in support.items()}
    return _Piece(main, support, translator.uses, translator.meanings, has_booleans)
