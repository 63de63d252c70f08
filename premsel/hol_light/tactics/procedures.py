"""HOL Light's decision procedures, and the constants that make each worth a try."""

from collections.abc import Iterator, Set
from typing import NamedTuple


class _Procedure(NamedTuple):
    tactic: str
    needs: str
    """It is tried if the goal has one of these constants."""
    reads_assumptions: bool = False
    """Whether it has an ASM_ form."""


_REAL = (
    "real_add real_sub real_mul real_neg real_le real_lt real_ge real_gt real_abs real_max real_min real_div"
)
_INT = "int_add int_sub int_mul int_neg int_le int_lt int_ge int_gt int_abs int_max int_min"
_VECTOR = "vector_add vector_sub vector_neg %"

_PROCEDURES = (
    _Procedure("REAL_ARITH_TAC", _REAL, True),
    _Procedure("ARITH_TAC", "+ - * <= < >= > SUC MAX MIN DIV MOD EXP PRE", True),
    _Procedure("INT_ARITH_TAC", _INT, True),
    _Procedure("VECTOR_ARITH_TAC", _VECTOR),
    _Procedure("NORM_ARITH_TAC", "vector_norm distance"),
    _Procedure("CONV_TAC REAL_RING", "real_mul real_pow"),
    _Procedure("CONV_TAC REAL_FIELD", "real_div real_inv"),
    _Procedure("CONV_TAC INT_RING", "int_mul int_pow"),
    _Procedure("CONV_TAC NUM_RING", "* EXP"),
    _Procedure("CONV_TAC COMPLEX_FIELD", "complex_add complex_sub complex_mul complex_div complex_inv"),
    _Procedure("NUMBER_TAC", "num_divides num_coprime num_mod num_gcd"),
    _Procedure("INTEGER_TAC", "int_divides int_coprime int_mod int_gcd"),
)

SET_CONSTANTS = frozenset(
    {"IN", "SUBSET", "PSUBSET", "UNION", "INTER", "DIFF", "INSERT", "DELETE", "EMPTY", "UNIV"}
    | {"DISJOINT", "IMAGE", "UNIONS", "INTERS", "GSPEC"}
)


def procedures(constants: Set[str], has_assumptions: bool) -> Iterator[str]:
    for tactic, needs, reads_assumptions in _PROCEDURES:
        if not constants.isdisjoint(needs.split()):
            if not has_assumptions:
                yield tactic
            elif reads_assumptions:
                yield f"ASM_{tactic}"
            else:
                yield tactic
                yield f"REPEAT(POP_ASSUM MP_TAC) THEN {tactic}"
