"""Full disks, damaged files, and several programs on one store."""

import asyncio
import os
import resource

from premsel.hammer.result import Status
from premsel.library.store import ProofStore, StoredProof
from tests.server.editor import editor_on
from tests.support import hol_light, json_lines, premsel


def on_a_full_disk(*arguments, **options):
    """No file can grow, as on a full disk."""
    return premsel(
        *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)), **options
    )


def lemmas(prefix, count):
    return "fof(a, axiom, p).\n" + "".join(
        f"fof({prefix}{n}, lemma, p | {prefix}{n}).\n" for n in range(count)
    )


def test_a_full_disk_loses_nothing_and_is_named(folder, home):
    premsel("prove", "powerset.p")
    stored, text = ProofStore(home / "data/proofs.sqlite").since(0), lemmas("full", 1)
    (folder / "a.p").write_text(text)
    assert json_lines(on_a_full_disk("suggest", "a.p", "--json"))[0]["premises"]
    (line,) = json_lines(on_a_full_disk("prove", "a.p", "--json"))
    assert (line["status"], "Cannot use the proof store" in line["message"]) == ("proved", True)
    (line,) = json_lines(on_a_full_disk("prove", "a.p", "--write", "--json"))
    assert (line["status"], "Cannot write" in line["message"]) == ("error", True)
    assert ((folder / "a.p").read_text(), list(folder.glob(".premsel-*"))) == (text, [])
    assert ProofStore(home / "data/proofs.sqlite").since(0) == stored
    assert premsel("prove", "a.p", "--write").returncode == 0


def test_a_full_disk_stops_the_checker_with_a_message(folder, tmp_path):
    hol_light()
    done = on_a_full_disk(
        "prove", "twice.ml:MEM_TWICE", "--json", env={**os.environ, "PREMSEL_HOME": str(tmp_path)}
    )
    assert "for the checker: File too large" in json_lines(done)[0]["message"]


def test_a_damaged_or_unusable_cache_changes_no_answer(folder, tmp_path):
    variables = {**os.environ, "PREMSEL_HOME": str(tmp_path)}
    clean = premsel("suggest", "powerset.p", env=variables).stdout
    damaged = {file: file.read_bytes()[:-9] + b"nonsense." for file in (tmp_path / "cache").iterdir()}
    for file, content in damaged.items():
        file.write_bytes(content)
    assert premsel("suggest", "powerset.p", env=variables).stdout == clean
    assert [file.read_bytes() == content for file, content in damaged.items()] == [False, False]
    (tmp_path / "cache").rename(tmp_path / "old")
    (tmp_path / "cache").write_text("in the way")
    assert premsel("suggest", "powerset.p", env=variables).stdout == clean


def test_a_store_damaged_inside_is_set_aside_and_learning_goes_on(workspace, goal_in, home):
    store = workspace.library.proofs.store
    store.add(*(StoredProof(f"old{n}", "p" * 100, "", ("a",), "", "") for n in range(300)))
    assert len(workspace.library.learned()) == 300
    content = store.path.read_bytes()
    store.path.write_bytes(damaged := content[:4096] + b"\xff" * (len(content) - 4096))
    assert (
        workspace.prove(goal_in("a.p", lemmas("new", 1).replace("lemma", "‸lemma"))).status is Status.PROVED
    )
    assert [file.read_bytes() for file in store.set_aside()] == [damaged]
    assert "new0" in {name for name, _ in workspace.library.learned()}
    assert "which was damaged" in premsel("doctor").stdout


async def test_two_editors_and_a_command_share_one_store(folder, home):
    (folder / "shell.p").write_text(lemmas("shell", 8))
    async with editor_on(folder) as one, editor_on(folder) as two:
        for name, editor in (("one", one), ("two", two)):
            editor.open(f"{name}.p", lemmas(name, 8))
            await editor.run(f"{name}.p", f"{name}0", "Try ATP on all holes")
        assert (await asyncio.to_thread(premsel, "prove", "shell.p")).returncode == 0
        await one.message("one7: proved")
        await two.message("two7: proved")
    names = {proof.name for _, proof in ProofStore(home / "data/proofs.sqlite").since(0)}
    assert names == {f"{prefix}{n}" for prefix in ("one", "two", "shell") for n in range(8)}
