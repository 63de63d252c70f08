"""Which facts can serve as rewrite rules."""

from premsel.hol_light.checker.statements import Statement
from premsel.hol_light.terms import App, Const, Term, Var, free_variables, operands, strip_binder


def is_equation(statement: Statement) -> bool:
    """Whether each part rewrites an application of some constant, with no condition and no new variable."""
    return all(_rewrites(strip_binder(part.term)[1]) for part in statement.parts)


def _rewrites(formula: Term) -> bool:
    if not (sides := operands(formula, "=", 2)):
        return False
    left, right = sides
    head = left.head if isinstance(left, App) else left
    # `x = y <=> ...` would rewrite every equation.
    is_about_equality = all(isinstance(side, Var) for side in operands(left, "=", 2) or [head])
    if not isinstance(head, Const) or is_about_equality:
        return False
    return set(free_variables(right)) <= set(free_variables(left))
