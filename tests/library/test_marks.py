import pytest

from premsel.hol_light.format import HolLight
from premsel.tptp.format import Tptp
from tests.support import hol_light


@pytest.mark.parametrize(
    ("reader", "fact", "goal", "mark"),
    [
        (Tptp, "![X, Y]: p(X, Y)", "![A]: ![B]: p(A, B)", "states"),
        (Tptp, "![X, Y]: p(X, Y)", "![A]: p(A, f(A))", "generalises"),
        (Tptp, "![X]: p(X, X)", "![A, B]: p(A, B)", None),
        (Tptp, "![X]: ?[Y]: p(X, Y)", "?[B]: p(c, B)", "generalises"),
        (Tptp, "![X]: ?[Y]: p(X, Y)", "?[B]: p(B, B)", None),
        (Tptp, "?[X]: p(X)", "![X]: p(X)", None),
        (
            HolLight,
            "!s t:A->bool. s INTER t SUBSET s",
            "forall u (v:real^N->bool). u INTER v SUBSET u",
            "states",
        ),
        (HolLight, "!s t. s INTER t SUBSET s", "!u. (f u) INTER UNIV SUBSET (f u)", "generalises"),
        (HolLight, "!s t. s INTER t SUBSET s", "!s t. s INTER t SUBSET t", None),
        (HolLight, "!x. ?y. x < y", "?z. z < z", None),
        (HolLight, "!x y:1. x = y", "!a b:num. a = b", None),
        (HolLight, "EVEN n", "!n. EVEN n", None),
    ],
)
def test_comparing(reader, fact, goal, mark):
    said = reader.compare(fact, goal)
    assert (said and said.split()[0]) == mark


def test_a_fact_that_states_the_goal_comes_first(workspace, goal_in):
    hol_light()
    first, second = workspace.suggest(
        goal_in("a.ml", "g ‸`!a b. LENGTH(APPEND a b) = LENGTH a + LENGTH b`;;"), 2
    )
    assert (first.premise.name, first.mark, second.mark) == (
        "LENGTH_APPEND",
        "states the goal, types aside",
        None,
    )
    assert first.score > second.score
