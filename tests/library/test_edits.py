import pytest

from premsel.errors import PremselError

PROBLEM = "fof(a, axiom, p).\nfof(‸goal, conjecture, p | q).\n"


def test_writing_keeps_every_other_byte_the_mode_and_a_link(workspace, goal_in, folder):
    text = "\ufeff% caf\udce9\r\n" + PROBLEM.replace("\n", "\r\n")
    (folder / "link.p").symlink_to("real.p")
    goal = goal_in("link.p", text)
    (folder / "real.p").chmod(0o640)
    workspace.write({goal: workspace.prove(goal)})
    expected = text.replace("‸", "").replace("q)", "q,\r\n    inference(premsel, [status(thm)], [a]))")
    assert (folder / "real.p").read_bytes() == expected.encode(errors="surrogateescape")
    assert (folder / "link.p").is_symlink()
    assert (folder / "real.p").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("old", "new"), [("axiom, p", "axiom, r"), ("(a,", "(b,"), ("p | q", "q"), ("fof(goal", "%")]
)
def test_nothing_is_written_once_the_goal_or_a_premise_has_changed(workspace, goal_in, folder, old, new):
    goal = goal_in("a.p", PROBLEM)
    result = workspace.prove(goal)
    (folder / "a.p").write_text(changed := goal.document.text.replace(old, new))
    with pytest.raises(PremselError, match="changed during the attempt"):
        workspace.write({goal: result})
    assert (folder / "a.p").read_text() == changed


def test_a_goal_is_found_between_two_edits_unless_it_has_a_twin(workspace, goal_in, folder):
    goal = goal_in("a.ml", "1;;\ng ‸`p`;;\n2;;\n")
    (folder / "a.ml").write_text("10;; 11;;\ng `p`;;\n20;;\n")
    assert workspace.current(goal).phrase == 2
    (folder / "a.ml").write_text("10;;\ng `p`;;\ng `p`;;\n20;;\n")
    assert workspace.current(goal) is None
