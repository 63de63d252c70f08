"""Reading never fails, and reading a change gives what reading afresh does."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from premsel.hol_light.format import HolLight
from premsel.library.document import Document
from premsel.library.text import Lines
from premsel.tptp.format import Tptp
from tests.support import EXAMPLES, SAMPLES

PIECES = st.sampled_from(
    [
        *"`\"'()[],.;% \n=\\é\0",
        "(*",
        "*)",
        "/*",
        "*/",
        ";;",
        "\nlet X = prove(",
        " in ",
        "end",
        "module M = struct ",
        "\ng `T`;;",
        "e T;;",
        "\nfof(",
        "CHEAT_TAC",
    ]
)
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 30), st.lists(PIECES, max_size=3).map("".join)), max_size=6
)


@pytest.mark.parametrize(
    ("reader", "path"),
    [(HolLight, SAMPLES / "forms.ml"), (HolLight, SAMPLES / "holes.ml"), (Tptp, EXAMPLES / "sets.ax")],
)
@settings(max_examples=150)
@given(edits=EDITS)
def test_revising_equals_reading(reader, path, edits):
    document = Document.read(path, path.read_text(), reader.scan)
    for share, length, inserted in edits:
        start = int(share * len(document.text))
        text = document.text[:start] + inserted + document.text[start + length :]
        document, fresh = document.revised(text, reader.scan), Document.read(path, text, reader.scan)
        assert (document.starts, document.ends, document.phrases) == (fresh.starts, fresh.ends, fresh.phrases)
    for number in range(len(document.phrases)):
        source = document.source(number)
        assert all(
            0 <= claim.proof.start <= claim.proof.end <= len(source) for claim in reader.claims(source)
        )


def test_an_edit_reads_only_the_phrases_around_it():
    text = "".join(f"let T{n} = prove(`x = {n}`, ARITH_TAC);;\n" for n in range(500))
    document, read = Document.read(Path("a.ml"), text, HolLight.scan), []

    def counting(text, offset):
        for found in HolLight.scan(text, offset):
            read.append(found)
            yield found

    revised = document.revised(text.replace("x = 250", "y = 250"), counting)
    assert revised.facts[250].statement == "y = 250"
    assert len(read) <= 4


def test_only_lf_crlf_and_cr_end_a_line():
    lines = Lines("a\r\né\fb\rc\n")
    assert [lines.span(line).of(lines.text) for line in range(len(lines))] == ["a", "é\fb", "c", ""]
    assert lines.position(5) == (1, 2)
