"""Guesses from its text alone whether an expression makes theorems. The checker corrects mistakes."""

import re

from premsel.hol_light.reading.lexer import NAME
from premsel.hol_light.reading.syntax import atoms

_ARITIES = {
    1: """ASSUME BETA CONJUNCT1 CONJUNCT2 CONJUNCTS CONJ_PAIR DISCH_ALL EQF_ELIM EQF_INTRO EQT_ELIM EQT_INTRO
        GEN_ALL GSYM MK_COMB NOT_ELIM NOT_INTRO REFL SPEC_ALL SYM UNDISCH UNDISCH_ALL EXISTENCE ITAUT TAUT
        INT_OF_REAL_THM
        define define_type define_type_raw new_axiom mk_thm top_thm prove prove_by_refinement TAC_PROOF
        cases distinctness injectivity derive_strong_induction derive_nonschematic_inductive_relations
        prove_cases_thm prove_constructors_distinct prove_constructors_injective prove_induction_thm
        prove_inductive_relations_exist prove_general_recursive_function_exists define_finite_type
        new_definition new_basic_definition new_inductive_definition new_inductive_set
        new_coinductive_definition finalize_theorem""",
    2: """ABS AP_TERM AP_THM CONJ DISCH EQ_MP GEN GENL IMP_TRANS INST INST_TYPE ISPEC ISPECL MATCH_MP MP SPEC
        SPECL SUBS TRANS MESON METIS PROVE_HYP CONV_RULE IMP_ANTISYM_RULE DEDUCT_ANTISYM_RULE SIMP_CONV
        REWRITE_CONV ONCE_REWRITE_CONV PURE_REWRITE_CONV REWR_CONV new_specification new_recursive_definition
        prove_recursive_functions_exist LEANCOP NANOCOP""",
    3: """GEN_REWRITE_RULE GEN_REWRITE_CONV PART_MATCH PINST new_type_definition new_basic_type_definition
        define_quotient_type section_proof""",
    4: "lift_function lift_theorem",
}
_ARITY = {name: arity for arity, names in _ARITIES.items() for name in names.split()}
_MAKES_SEVERAL = re.compile(
    r"G?CONJUNCTS|CONJ_PAIR|map|new_basic_type_definition|define_(quotient_)?type(_raw)?|new_\w*inductive\w*"
)
_TAKES_THEOREM_LIST = re.compile(r"\w*(REWRITE|SIMP)_RULE")
_LIBRARY_RULE = re.compile(r"[A-Z0-9_]*(_RULE|_THM|_ARITH|_RING|_FIELD|_PROPERTY)|\w*_definition")
_NOT_A_THEOREM = re.compile(r"\w*CONV|[A-Z0-9_]*_(TAC|RULE|THEN|G?TCL|ARITH)'*|\w*_(tm|ty|tac|conv|fn|rule)")
_THEOREM_NAME = re.compile(r"(?:\w+\.)*[A-Z][A-Z0-9_']+\w*")
DEFINES = re.compile(r"\b(?:define\w*|new_\w*definition|new_specification|new_inductive_set)\b")


def makes_theorems(names: list[str], code: str) -> bool:
    """Whether binding `names` to the expression `code` makes each of them a theorem."""
    if any(map(_is_rule, names)):
        return False
    return _yields(atoms(code), len(names) > 1, any(map(_THEOREM_NAME.fullmatch, names)))


def _is_rule(name: str) -> bool:
    return name in _ARITY or _NOT_A_THEOREM.fullmatch(name) is not None


def _yields(parts: list[str], wants_several: bool, named_like_theorem: bool, depth: int = 0) -> bool:
    if parts[:1] == ["time"]:
        parts = parts[1:]
    if not parts or depth > 8:
        return False
    if "," in parts:
        return wants_several and _yields(parts[: parts.index(",")], False, named_like_theorem, depth + 1)
    if not all(re.match(r"""[\w`"(\[]""", part) for part in parts) or {"o", "fun", "function"} & set(parts):
        return False
    head, arguments = parts[0], parts[1:]
    if (unqualified := head.rpartition(".")[2]) in _ARITY:
        head = unqualified
    if head.startswith("("):
        inner = atoms(head[1:-1])
        if "o" in inner:
            # (f o g) x is f applied to something.
            inner, arguments = inner[: inner.index("o")], arguments[:1]
        return _yields(inner + arguments, wants_several, named_like_theorem, depth + 1)
    if _MAKES_SEVERAL.fullmatch(head) and not wants_several:
        return False
    if head in _ARITY or _TAKES_THEOREM_LIST.fullmatch(head):
        return len(arguments) >= _ARITY.get(head, 2)
    if not arguments:
        return named_like_theorem and bool(_THEOREM_NAME.fullmatch(head)) and not _is_rule(head)
    if _is_rule(arguments[-1]) or arguments[-1].startswith("(fun"):
        return False
    if head.endswith("_CONV"):
        return arguments[-1].startswith("`")
    if _LIBRARY_RULE.fullmatch(head):
        return not arguments[-1].startswith("[")
    is_function = re.fullmatch(NAME, head) and not head.endswith(("_TAC", "_THEN")) and head != "ref"
    return bool(named_like_theorem and is_function and not {"THEN", "THENL", "THENC", "ORELSE"} & set(parts))
