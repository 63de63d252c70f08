"""HOL Light's arithmetic as the SMT solvers' own.

Natural numbers become integers, which the translator guards. Division by zero is 0 in HOL Light and
unspecified in SMT-LIB, so the solver assumes less than is true.
"""

from collections.abc import Callable, Sequence

from premsel.hol_light.terms import type_of
from premsel.logic.terms import INT, REAL, Application, Term, apply

NUM = type_of("num")
SORTS = {NUM: INT, type_of("int"): INT, type_of("real"): REAL}

_ZERO, _ONE = apply("0"), apply("1")
_LARGEST_POWER = 6


def is_natural(term: Term) -> Term:
    return apply(">=", term, _ZERO)


def native(name: str, arguments: Sequence[Term]) -> Term | None:
    operation = _OPERATIONS.get((name, len(arguments)))
    return operation(*arguments) if operation else None


def _operator(name: str) -> Callable[..., Term]:
    return lambda *arguments: apply(name, *arguments)


def _literal(term: Term) -> int | None:
    is_literal = isinstance(term, Application) and isinstance(term.head, str) and term.head.isdigit()
    return int(str(term[0])) if is_literal else None


def _to_real(term: Term) -> Term:
    return apply("to_real", term) if (value := _literal(term)) is None else apply(f"{value}.0")


def _power(base: Term, exponent: Term) -> Term | None:
    count = _literal(exponent) or 0
    return apply("*", *[base] * count) if 2 <= count <= _LARGEST_POWER else None


def _larger(left: Term, right: Term) -> Term:
    return apply("ite", apply("<=", left, right), right, left)


def _smaller(left: Term, right: Term) -> Term:
    return apply("ite", apply("<=", left, right), left, right)


_SHARED: dict[tuple[str, int], Callable[..., Term | None]] = {
    ("add", 2): _operator("+"),
    ("sub", 2): _operator("-"),
    ("mul", 2): _operator("*"),
    ("le", 2): _operator("<="),
    ("lt", 2): _operator("<"),
    ("ge", 2): _operator(">="),
    ("gt", 2): _operator(">"),
    ("neg", 1): _operator("-"),
    ("abs", 1): lambda value: _larger(value, apply("-", value)),
    ("max", 2): _larger,
    ("min", 2): _smaller,
    ("pow", 2): _power,
}
_OPERATIONS: dict[tuple[str, int], Callable[..., Term | None]] = {
    **{(f"{kind}_{name}", arity): how for kind in ("real", "int") for (name, arity), how in _SHARED.items()},
    **{(sign, 2): _operator(sign) for sign in ("+", "*", "<=", "<", ">=", ">")},
    ("-", 2): lambda left, right: _larger(apply("-", left, right), _ZERO),
    ("SUC", 1): lambda value: apply("+", value, _ONE),
    ("MAX", 2): _larger,
    ("MIN", 2): _smaller,
    ("EXP", 2): _power,
    ("real_div", 2): _operator("/"),
    ("real_inv", 1): lambda value: apply("/", apply("1.0"), value),
    ("DECIMAL", 2): lambda digits, scale: apply("/", _to_real(digits), _to_real(scale)),
    ("real_of_num", 1): _to_real,
    ("real_of_int", 1): _to_real,
    ("int_of_num", 1): lambda value: value,
}
