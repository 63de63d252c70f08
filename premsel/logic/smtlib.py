"""Writes problems in SMT-LIB 2. Axiom n is the assertion named `a<n>`."""

from functools import lru_cache

from premsel.logic.problem import Problem
from premsel.logic.terms import BOOL, INT, REAL, Quantified, Symbol, Term, Variable, identifier

_BUILT_IN_SORTS = {BOOL: "Bool", INT: "Int", REAL: "Real"}


def write_smtlib(problem: Problem) -> str:
    lines = [f"(set-logic {'UFNIRA' if problem.is_arithmetic else 'UF'})"]
    lines += [f"(declare-sort {_sort(sort)} 0)" for sort in problem.sorts if sort not in _BUILT_IN_SORTS]
    lines += map(_declaration, problem.symbols)
    if problem.goal:
        lines.append(f"(assert (! (not {problem.goal.text(_term)}) :named goal))")
    for number, axiom in enumerate(problem.axioms):
        lines.append(f"(assert (! {axiom.formula.text(_term)} :named a{number}))")
    return "\n".join([*lines, "(check-sat)\n"])


def _sort(sort: str) -> str:
    return _BUILT_IN_SORTS.get(sort) or identifier(sort)


@lru_cache(1 << 16)
def _declaration(symbol: Symbol) -> str:
    arguments = " ".join(map(_sort, symbol.arguments))
    return f"(declare-fun {identifier(symbol)} ({arguments}) {_sort(symbol.result)})"


def _term(term: Term) -> str:
    if isinstance(term, Variable):
        return "X" + term.name
    if isinstance(term, Quantified):
        variables = " ".join(f"(X{name} {_sort(sort)})" for name, sort in term.variables)
        return f"({'forall' if term.universal else 'exists'} ({variables}) {_term(term.body)})"
    head, arguments = term
    name = identifier(head) if isinstance(head, Symbol) else "=" if head == "<=>" else head
    return f"({name} {' '.join([_term(argument) for argument in arguments])})" if arguments else name
