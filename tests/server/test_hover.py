from lsprotocol import types

from tests.server.editor import editor_on
from tests.support import hol_light


async def test_a_goal_lists_linked_premises_with_the_theorem_that_used_them(editor):
    editor.open("powerset.p")
    text = await editor.hover("powerset.p", "power_of_‸meet")
    assert f"[power_def]({editor.uri('sets.ax')}#L9) · used by [power_is_monotone](" in text
    assert "`![X, A]: (member(X, power(A)) <=> subset(X, A))`" in text
    assert text == await editor.hover("powerset.p", "power(me‸et(A")


async def test_a_facts_name_shows_its_statement(editor):
    editor.open("powerset.p")
    text = await editor.hover("powerset.p", "subset_‸transitive")
    assert "sets.ax:11" in text
    assert "subset(B, C)) => subset(A, C))" in text
    assert await editor.hover("powerset.p", "inc‸lude") is None


async def test_unsaved_text_counts_until_it_is_closed(editor):
    editor.open("powerset.p")
    editor.open("sets.ax")
    editor.type(
        "sets.ax",
        "fof(empty_def",
        "fof(fresh, axiom, ![A, B]: subset(power(meet(A, B)), power(B))).\nfof(empty_def",
    )
    assert "fresh" in await editor.premises("powerset.p", "power_of_meet")
    editor.close("sets.ax")
    assert "fresh" not in await editor.premises("powerset.p", "power_of_meet")


async def test_a_files_text_is_never_markup(editor):
    editor.open("odd.p", "fof('[a](b) <i>*', axiom, p('``x')).\nfof(goal, conjecture, p(c)).")
    text = await editor.hover("odd.p", "goal")
    assert r"1. [\[a\]\(b\) \<i\>\*](file:" in text
    assert "``` p('``x') ```" in text


async def test_a_client_without_markdown_gets_plain_text(folder):
    async with editor_on(folder, capabilities=types.ClientCapabilities()) as editor:
        editor.open("powerset.p")
        assert "power_def · used by power_is_monotone" in await editor.hover("powerset.p", "power_of_meet")


async def test_a_form_feed_is_no_line_end(editor):
    editor.open("feed.p", "% \f \u2028\nfof(a, axiom, p).\nfof(goal, conjecture, p).")
    editor.type("feed.p", "a, axiom", "renamed, axiom")
    assert await editor.premises("feed.p", "goal") == ["renamed"]


async def test_a_lemma_saved_in_a_needed_file_is_suggested_in_topology(editor, folder):
    topology = (hol_light().folder / "Multivariate/topology.ml").read_text()
    (folder / "mine.ml").write_text("")
    editor.open("topology.ml", topology.replace("needs", 'needs "mine.ml";; needs', 1))
    before = await editor.premises("topology.ml", "let ‸OPEN_BALL =")
    assert "IN_BALL" in before
    (folder / "mine.ml").write_text("let MY_OPEN_BALL = prove(`!x e. open(ball(x,e + e))`, CHEAT_TAC);;")
    assert "MY_OPEN_BALL" in await editor.premises("topology.ml", "let ‸OPEN_BALL =")
