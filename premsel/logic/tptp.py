"""Writes problems without arithmetic in TPTP: FOF, or TFF if they have sorts. Axiom n is `a<n>`."""

from functools import lru_cache
from itertools import combinations

from premsel.logic.problem import Problem
from premsel.logic.terms import BOOL, INDIVIDUAL, Quantified, Symbol, Term, Variable, identifier

_INFIX = {"and": " & ", "or": " | ", "=>": " => ", "<=>": " <=> ", "=": " = "}


def write_tptp(problem: Problem) -> str:
    language, lines = "fof", []
    if problem.is_sorted:
        language = "tff"
        types = [f"{_sort(sort)}: $tType" for sort in problem.sorts if sort != INDIVIDUAL]
        types += map(_declaration, problem.symbols)
        lines += [f"tff(t{number}, type, {declared})." for number, declared in enumerate(types)]
    # Without a goal the question is whether the axioms contradict each other.
    lines.append(f"{language}(goal, conjecture, {problem.goal.text(_term) if problem.goal else '$false'}).")
    for number, axiom in enumerate(problem.axioms):
        lines.append(f"{language}(a{number}, axiom, {axiom.formula.text(_term)}).")
    return "\n".join(lines) + "\n"


def _sort(sort: str) -> str:
    return sort if sort in (BOOL, INDIVIDUAL) else identifier(sort)


@lru_cache(1 << 16)
def _declaration(symbol: Symbol) -> str:
    arguments = " * ".join(map(_sort, symbol.arguments))
    domain = f"({arguments}) > " if len(symbol.arguments) > 1 else arguments and f"{arguments} > "
    return f"{identifier(symbol)}: {domain}{_sort(symbol.result)}"


def _term(term: Term) -> str:
    if isinstance(term, Variable):
        return "X" + term.name
    if isinstance(term, Quantified):
        variables = ",".join(
            f"X{name}" if sort == INDIVIDUAL else f"X{name}:{_sort(sort)}" for name, sort in term.variables
        )
        return f"({'!' if term.universal else '?'}[{variables}]: {_term(term.body)})"
    head, arguments = term.head, [_term(argument) for argument in term.arguments]
    if isinstance(head, Symbol):
        return f"{identifier(head)}({','.join(arguments)})" if arguments else identifier(head)
    if head == "not":
        return f"(~ {arguments[0]})"
    if head == "distinct":
        return f"({' & '.join(f'({left} != {right})' for left, right in combinations(arguments, 2))})"
    return f"({_INFIX[head].join(arguments)})" if arguments else "$" + head
