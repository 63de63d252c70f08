import shutil
import subprocess

from lsprotocol import types

from tests.server.editor import editor_on, full_capabilities

NEW = "fof(fresh, axiom, ![A, B]: subset(power(meet(A, B)), power(B))).\n"


async def test_diagnostics_follow_the_text(editor):
    editor.open("powerset.p")
    editor.type("powerset.p", "fof(power_of_meet", "thf(power_of_meet")
    (message,) = await editor.until(lambda: editor.diagnostics("powerset.p"))
    assert "Higher-order formulas (thf) are not supported" in message
    editor.type("powerset.p", "thf", "fof")
    await editor.until(lambda: not editor.diagnostics("powerset.p"))


async def test_renaming_an_included_file_and_back(editor, folder):
    editor.open("powerset.p")
    assert "power_def" in await editor.premises("powerset.p", "power_of_meet")
    (folder / "sets.ax").rename(folder / "moved.ax")
    (message,) = await editor.until(lambda: editor.diagnostics("powerset.p"))
    assert "Cannot find sets.ax" in message
    assert await editor.premises("powerset.p", "power_of_meet") == ["power_is_monotone"]
    (folder / "moved.ax").rename(folder / "sets.ax")
    await editor.until(lambda: not editor.diagnostics("powerset.p"))


async def test_an_atomic_save_and_a_branch_switch(editor, folder):
    def git(*arguments):
        subprocess.run(
            ["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *arguments],
            check=True,
            capture_output=True,
        )

    git("init", "-b", "old")
    git("add", ".")
    git("commit", "-m", "old")
    git("switch", "-c", "new")
    editor.open("powerset.p")
    assert "fresh" not in await editor.premises("powerset.p", "power_of_meet")
    (folder / "draft").write_text((folder / "sets.ax").read_text() + NEW)
    (folder / "draft").replace(folder / "sets.ax")
    assert "fresh" in await editor.premises("powerset.p", "power_of_meet")
    git("commit", "-am", "new")
    git("switch", "old")
    assert "fresh" not in await editor.premises("powerset.p", "power_of_meet")


async def test_a_problem_solved_in_another_file_is_learned_and_forgotten(editor, folder):
    editor.open("goal.p", "fof(odd, axiom, z). fof(like, axiom, p(a)). fof(goal, conjecture, p(b)).")

    async def is_suggested():
        return "used by [like]" in await editor.hover("goal.p", "goal")

    async def is_forgotten():
        return not await is_suggested()

    assert await is_forgotten()
    (folder / "solved").mkdir()
    (folder / "solved/like.p").write_text("fof(like, conjecture, p( a ), inference(e, [], [odd])).")
    await editor.until(is_suggested)
    shutil.rmtree(folder / "solved")
    await editor.until(is_forgotten)


async def test_indexing_shows_progress(editor):
    def finished():
        return [
            reports
            for reports in editor.client.progress_reports.values()
            if reports and isinstance(reports[-1], types.WorkDoneProgressEnd)
        ]

    assert (await editor.until(finished))[0][0].title == "premsel: indexing"


async def test_settings_are_reread_and_bad_ones_are_named(folder):
    (folder / "premsel.toml").write_text("sugestions = 2")
    async with editor_on(folder) as editor:
        editor.open("powerset.p")
        (message,) = await editor.until(lambda: editor.diagnostics("powerset.p"))
        assert "there is no setting 'sugestions'" in message
        (folder / "premsel.toml").write_text("suggestions = 2")
        await editor.until(lambda: not editor.diagnostics("powerset.p"))
        assert len(await editor.premises("powerset.p", "power_of_meet")) == 2


async def test_a_missing_include_is_diagnosed_as_it_is_typed_and_moves_with_its_line(editor):
    def lines():
        return [entry.range.start.line for entry in editor.client.diagnostics.get(editor.uri("a.p"), ())]

    editor.open("a.p", "include('sets.ax').\nfof(goal, conjecture, p).")
    await editor.hover("a.p", "goal")
    editor.type("a.p", "sets", "other")
    await editor.until(lambda: lines() == [0])
    editor.type("a.p", "include", "\n\ninclude")
    await editor.until(lambda: lines() == [2])
    editor.type("a.p", "other", "sets")
    await editor.until(lambda: not lines())


async def test_the_count_of_facts_follows_edits(folder):
    async with editor_on(folder, capabilities=full_capabilities(experimental={"premsel": True})) as editor:
        editor.open("a.p", "fof(one, axiom, p).")
        for count, old, new in ((2, "fof", "fof(two, axiom, q). fof"), (1, "fof(two, axiom, q).", "")):
            await editor.until(lambda before=3 - count: editor.events and editor.events[-1].facts == before)
            editor.type("a.p", old, new)
            await editor.until(lambda count=count: editor.events[-1].facts == count)
