"""Prepares facts and goals, still in HOL: splitting conjunctions, and extensionality."""

from collections.abc import Iterator, Sequence

from premsel.hol_light.reading.typed import LOGICAL
from premsel.hol_light.terms import (
    BOOL,
    Abs,
    App,
    Const,
    Term,
    Var,
    applied,
    connective,
    constants,
    free_variables,
    fresh_variable,
    operands,
    quantified,
    strip_binder,
    substituted,
    subterms,
    type_variables,
)


class Part:
    """One conjunct of a fact, universally closed. Its types are instantiated apart from the others'."""

    def __init__(self, term: Term, path: str = "") -> None:
        self.path = path
        """The way to it through the fact's outermost conjunctions: `1` for left, `2` for right."""
        self.term = term
        self.type_variables = type_variables(term)
        self.constants = telling_constants(term)


def telling_constants(term: Term) -> list[Const]:
    """The constants whose types say something about which instances matter."""
    return [
        constant
        for constant in constants(term)
        if constant.name not in LOGICAL and (constant.name != "=" or constant.type.arguments[0] is not BOOL)
    ]


def parts_of(fact: Term) -> list[Part]:
    return [Part(_closed(conjunct), path) for path, side in sides_of(fact) for conjunct in _conjuncts(side)]


def sides_of(fact: Term, path: str = "") -> Iterator[tuple[str, Term]]:
    if sides := operands(fact, "/\\", 2):
        for step, side in zip("12", sides, strict=True):
            yield from sides_of(side, path + step)
    else:
        yield path, fact


def goal_formula(assumptions: Sequence[Term], conclusion: Term, *, is_pointwise: bool = True) -> Term:
    """One formula, whose free variables stand for the goal's outermost ones."""
    variables, formula = strip_binder(conclusion)
    taken = {variable.name for term in (*assumptions, conclusion) for variable in free_variables(term)}
    for variable in variables:
        # A free variable is known by its name. GEN_TAC makes the same choice of a new one.
        name = variable.name
        while name in taken:
            name += "'"
        taken.add(name)
        if name != variable.name:
            formula = substituted(formula, {variable: variable._replace(name=name)})
    for assumption in reversed(assumptions):
        formula = connective("==>", assumption, formula)
    return _extensional(formula, is_wanted=True) if is_pointwise else formula


def _conjuncts(term: Term) -> Iterator[Term]:
    _, body = strip_binder(term)
    if sides := operands(body, "/\\", 2):
        for side in sides:
            yield from _conjuncts(side)
    else:
        yield body


def _closed(term: Term) -> Term:
    variables: list[Var] = free_variables(term)
    for variable in sorted(variables, key=lambda variable: -variable.serial):
        term = quantified("!", variable, term)
    return term


def _extensional(term: Term, is_wanted: bool) -> Term:
    """An equivalent formula in which two sets or functions may be proved equal pointwise."""
    if not isinstance(term, App) or not isinstance(term.head, Const):
        return term
    match term.head.name, term.arguments:
        case "/\\" | "\\/", (left, right):
            return applied(term.head, _extensional(left, is_wanted), _extensional(right, is_wanted))
        case "==>", (left, right):
            return applied(term.head, _extensional(left, not is_wanted), _extensional(right, is_wanted))
        case "~", (inner,):
            return applied(term.head, _extensional(inner, not is_wanted))
        case "!" | "?", (Abs(variable, body, type),):
            return applied(term.head, Abs(variable, _extensional(body, is_wanted), type))
        case "=", (left, right) if left.type is BOOL and _equates_functions(term) and _equivalences(term) < 4:
            both = connective("/\\", connective("==>", left, right), connective("==>", right, left))
            return _extensional(both, is_wanted)
        case "=", (left, right) if left.type.name == "fun" and is_wanted:
            point = fresh_variable(left.type.arguments[0])
            is_set = left.type.arguments[1] is BOOL
            sides = [
                connective("IN", point, side) if is_set else applied(side, point) for side in (left, right)
            ]
            return connective(
                "\\/", term, quantified("!", point, _extensional(connective("=", *sides), True))
            )
    return term


def _equates_functions(term: Term) -> bool:
    return any((sides := operands(part, "=", 2)) and sides[0].type.name == "fun" for part in subterms(term))


def _equivalences(term: Term) -> int:
    """Each equivalence that is spelled out doubles what is below it."""
    return sum(1 for part in subterms(term) if (sides := operands(part, "=", 2)) and sides[0].type is BOOL)
