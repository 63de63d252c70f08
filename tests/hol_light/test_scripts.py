import pytest
from hypothesis import given
from hypothesis import strategies as st

from premsel.hol_light.editing import laid_out
from premsel.hol_light.reading.lexer import code_of
from premsel.hol_light.scripts import pieces
from premsel.library.text import Span


def outline(text):
    def shown(sequence):
        return [
            list(map(shown, piece.branches))
            if piece.branches is not None
            else tuple(shown(piece.inner))
            if piece.inner
            else piece.span.of(text)
            for piece in sequence
        ]

    return shown(pieces(code_of(text), Span(0, len(text))))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A THEN B[x; y] THENL [C; D THEN E] THEN F", ["A", "B[x; y]", [["C"], ["D", "E"]], "F"]),
        ("A `p THEN [q` (* THEN *) THEN (B THEN C)", ["A `p THEN [q`", ("B", "C")]),
        ("A THEN B ORELSE C THEN D", ["A THEN B ORELSE C", "D"]),
        ("A THENL replicate B 2 THEN C", ["A THENL replicate B 2", "C"]),
        ("A THEN let t = B THEN C in t THEN t", ["A", "let t = B THEN C in t THEN t"]),
        ("DISCH_THEN(fun th -> A THEN B) THEN X_THEN y", ["DISCH_THEN(fun th -> A THEN B)", "X_THEN y"]),
        ("((A THEN B)) THEN (C) THEN ()", [("A", "B"), "(C)", "()"]),
        ("A THENL [B;] THEN", ["A", [["B"]]]),
    ],
)
def test_pieces(text, expected):
    assert outline(text) == expected


def test_layout():
    long = "ASM_MESON_TAC[A_LONG_THEOREM_NAME; ANOTHER_LONG_THEOREM_NAME; A_THIRD_LONG_NAME; LAST]"
    tactic = f"REPEAT STRIP_TAC THEN EQ_TAC THENL [REWRITE_TAC[ONE] THEN SET_TAC[]; {long}] THEN ARITH_TAC"
    assert laid_out(tactic, "  ", "\n").splitlines() == [
        "REPEAT STRIP_TAC THEN EQ_TAC THENL",
        "   [REWRITE_TAC[ONE] THEN SET_TAC[];",
        "    ASM_MESON_TAC[A_LONG_THEOREM_NAME; ANOTHER_LONG_THEOREM_NAME;",
        "                  A_THIRD_LONG_NAME; LAST]] THEN",
        "  ARITH_TAC",
    ]


TACTICS = st.recursive(
    st.sampled_from(
        [
            "GEN_TAC",
            "EXISTS_TAC `[a; b] THEN c`",
            'LABEL_TAC "x; y"',
            f"SIMP_TAC[{'; '.join(['SOME_THEOREM'] * 9)}]",
        ]
    ),
    lambda inner: st.one_of(
        *(
            st.builds(form.format, inner, inner)
            for form in ("{} THEN {}", "({} ORELSE {})", "EQ_TAC THENL [{}; {}]", "({} THEN {})")
        )
    ),
)


@given(TACTICS, st.sampled_from(["  ", "\tfoo [", "x" * 70 + " "]))
def test_layout_changes_only_the_spaces_between_tokens(tactic, before):
    text = laid_out(tactic, before, "\r\n")
    assert text.split() == tactic.split()
    assert [text.count(part) for part in ("`[a; b] THEN c`", '"x; y"')] == [
        tactic.count(part) for part in ("`[a; b] THEN c`", '"x; y"')
    ]
