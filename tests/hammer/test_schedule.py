from dataclasses import replace

import pytest

from premsel.errors import PremselError
from premsel.hammer.schedule import read_schedule, schedule_for, tuned_path

VERSION_1 = """
version = 1
format = "TPTP"
command = "premsel tune ."
score = "Training goals: 3 of 4 solved."
slices = [
    { strategy = "z3-1a2b3", ranker = "knn", premises = 7, seconds = 0.5, adds = 3 },
    { strategy = "cvc5", premises = 64, seconds = 2 },
]

[strategies.z3-1a2b3]
prover = "z3"
options = ["smt.relevancy=0"]
"""


def test_format_version_1_opens_whole_and_is_written_back_the_same(tmp_path):
    (tmp_path / "a.toml").write_bytes(b"\xef\xbb\xbf" + VERSION_1.replace("\n", "\r\n").encode())
    schedule = read_schedule(tmp_path / "a.toml")
    first, second = schedule.slices
    assert (first.title, first.seconds, first.adds) == ("z3-1a2b3, 7 premises by knn", 0.5, 3)
    assert (first.strategy.arguments, second.prover) == (["smt.relevancy=0"], "cvc5")
    assert schedule.notes["command"] == "premsel tune ."
    (tmp_path / "b.toml").write_text(schedule.text())
    assert read_schedule(tmp_path / "b.toml") == schedule


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "newer premsel"),
        ("smt.relevancy=0", "trace_file_name=x", "not allowed: trace_file_name=x"),
        ('strategy = "cvc5"', 'strategy = "other"', "'other' is missing"),
        ("seconds = 2", "seconds = -2", "Slice 2 needs"),
        ("premises = 64", 'premises = "many"', "Slice 2 needs"),
        ('strategy = "cvc5", ', "", "either a strategy or a method"),
        ("slices = [", "slices = ", "line 6"),
    ],
)
def test_a_bad_schedule_names_its_fault(tmp_path, old, new, message):
    (tmp_path / "a.toml").write_text(VERSION_1.replace(old, new))
    with pytest.raises(PremselError, match=message):
        read_schedule(tmp_path / "a.toml")


def test_a_named_schedule_beats_a_tuned_one_which_beats_the_shipped(workspace, folder):
    ((_, goal),) = workspace.goals("powerset.p")
    reader = workspace.format_of(goal.document)
    tuned = tuned_path(reader, folder)
    tuned.parent.mkdir(parents=True)
    tuned.write_text(VERSION_1.replace('{ strategy = "cvc5", premises = 64, seconds = 2 },', ""))
    assert workspace.prove(goal).method == "z3, 7 premises by knn"
    (folder / "named.toml").write_text(VERSION_1)
    settings = replace(workspace.settings, schedules=(folder / "named.toml",))
    assert len(schedule_for(reader, goal.document.path, settings).slices) == 2
    elsewhere = replace(workspace.settings, root=folder.parent)
    assert schedule_for(reader, folder.parent / "a.p", elsewhere) == read_schedule(reader.schedule)


def test_shipped_schedules_say_how_they_were_made(workspace):
    for reader in workspace.library.formats:
        assert read_schedule(reader.schedule).notes["command"].startswith("premsel tune")
