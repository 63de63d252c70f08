import pytest

from tests.support import hol_light

START = "let X = prove\n (`!s t:A->bool. FINITE s ==> CARD(s INTER t) <= CARD s`,\n  "
NEXT = "\n\nlet LATER = prove(`CARD(s INTER t) <= CARD s`, CHEAT_TAC);;\n"


@pytest.mark.parametrize("script", ["MESON_TAC[‸]);;", "MESON_TAC[IN; ‸", "A THENL [SIMP_TAC[GSYM ‸]]);;"])
async def test_a_tactics_list_offers_the_hovers_ranking(editor, script):
    hol_light()
    editor.open("a.ml", START + script.replace("‸", "") + NEXT)
    offered = await editor.completions("a.ml", script)
    assert offered[:16] == await editor.premises("a.ml", "X =")
    assert "LATER" not in offered


async def test_what_is_typed_narrows_the_list(editor):
    hol_light()
    editor.open("a.ml", START + "MESON_TAC[CARD_SUB]);;")
    offered = await editor.completions("a.ml", "CARD_SUB‸]")
    assert "CARD_SUBSET" in offered
    assert all("CARD_SUB" in name for name in offered)


@pytest.mark.parametrize("script", ["ALL_‸TAC);;", "A THENL [‸]);;", "T[SPEC `[x‸]` Y]);;", "T[(* a‸ *)]);;"])
async def test_nothing_is_offered_elsewhere(editor, script):
    editor.open("a.ml", START + script.replace("‸", ""))
    assert await editor.completions("a.ml", script) is None


async def test_the_parents_of_an_inference(editor):
    editor.open("powerset.p")
    assert await editor.completions("powerset.p", "pow‸er_def,") == ["power_def"]
    assert await editor.completions("powerset.p", "[‸status") is None
