import time

from premsel.budget import Budget
from premsel.hammer.race import Loss, race
from premsel.hammer.result import Status
from premsel.hammer.schedule import Slice
from premsel.settings import Settings
from premsel.workspace import Workspace


def test_the_first_outcome_stops_the_rest():
    def run(entry, budget):
        while entry.method == "slow" and not budget.over:
            time.sleep(0.001)
        return "won" if entry.method == "quick" else Loss.TIMEOUT

    assert race([Slice(0, 1, method="slow"), Slice(0, 1, method="quick")], 2, Budget(), run) == "won"


def test_only_slices_that_ran_out_of_time_get_more():
    runs = []

    def run(entry, _budget):
        runs.append((entry.method, entry.seconds))
        return Loss.TIMEOUT if entry.method == "hard" and entry.seconds < 5 else Loss.FINAL

    assert race([Slice(0, 1, method="hard"), Slice(0, 1, method="hopeless")], 1, Budget(), run) is None
    assert runs == [("hard", 1), ("hopeless", 1), ("hard", 3), ("hard", 9)]


def fake_e(folder, monkeypatch, script):
    (folder / "bin").mkdir()
    (folder / "bin/eprover").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "bin/eprover").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder / "bin"), prepend=":")
    return Workspace(Settings(folder, provers=("e",), timeout=5))


def test_a_provers_error_is_no_failure_to_prove(folder, monkeypatch):
    workspace = fake_e(folder, monkeypatch, "echo type error")
    result = workspace.prove(workspace.goals("powerset.p")[0][1])
    assert (result.status, result.message) == (Status.ERROR, "e stopped with an error: type error")


def test_premises_that_do_not_prove_it_again_are_unchecked(folder, monkeypatch):
    script = "grep -q 'fof(a1,' && echo \"# SZS status Theorem file('x', a0)\" || echo '# SZS status GaveUp'"
    workspace = fake_e(folder, monkeypatch, script)
    result = workspace.prove(workspace.goals("powerset.p")[0][1])
    assert (result.status, result.proof, len(result.premises)) == (Status.UNCHECKED, None, 1)


def test_having_no_prover_is_said(folder):
    workspace = Workspace(Settings(folder, provers=()))
    assert "No prover is installed" in workspace.prove(workspace.goals("powerset.p")[0][1]).message
