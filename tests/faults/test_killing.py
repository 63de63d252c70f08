"""kill -9 at any moment, and tactics that misbehave."""

import os
import subprocess
import time

import psutil
import pytest

from premsel.hammer.result import Status
from premsel.hol_light.checker.states import States
from premsel.library.store import ProofStore
from tests.support import SCRIPTS, eventually, hol_light, json_lines, premsel

HARD = 'new_constant("low", `:num->bool`);;\nlet EASY = prove(`1 < 2`, CHEAT_TAC);;\nlet HARD = prove(`!l n. low n /\\ LENGTH(REVERSE l) = n`, CHEAT_TAC);;\n'


def start(*arguments):
    return subprocess.Popen(
        [SCRIPTS / "premsel", *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )


def strays(home):
    """The processes that premsel started, but for the waiting states."""
    waiting, found = {os.getpid(), *(state.pid for state in States().living())}, []
    for process in psutil.process_iter(["environ", "status"]):
        is_ours = (process.info["environ"] or {}).get("PREMSEL_HOME") == str(home)
        if is_ours and process.pid not in waiting and process.info["status"] != psutil.STATUS_ZOMBIE:
            found.append(process)
    return found


@pytest.fixture
def others(home, folder):
    """Gives the strays that earlier tests did not leave."""
    hol_light()
    (folder / "a.ml").write_text(HARD)
    assert premsel("prove", "a.ml:EASY").returncode == 0
    before = set(strays(home))
    return lambda: [process for process in strays(home) if process not in before]


@pytest.mark.parametrize("delay", [0.3, 0.7, 1.0, 1.4, 2.5])
def test_killing_the_command_leaves_only_the_waiting_checker(others, folder, home, delay):
    (folder / "a.ml").write_text(f"let n{int(10 * delay)} = Unix.sleepf 0.3;;\n{HARD}")
    with start("prove", "a.ml:EASY", "a.ml:HARD") as command:
        time.sleep(delay)
        command.kill()
    eventually(lambda: not others(), 10)
    assert "EASY" in [proof.name for _, proof in ProofStore(home / "data/proofs.sqlite").since(0)]
    assert premsel("prove", "a.ml:EASY").returncode == 0


def test_killing_whatever_an_attempt_starts_ends_it_in_good_order(others):
    with start("prove", "a.ml:HARD", "--timeout", "4", "--json") as command:
        eventually(lambda: len(others()) > 6)
        for process in others():
            if process.pid != command.pid and process.is_running():
                subprocess.run(["kill", "-9", str(process.pid)], capture_output=True)
        assert '"status": "error"' in (output := command.stdout.read()) or '"status": "failed"' in output
    eventually(lambda: not others(), 10)
    assert json_lines(premsel("prove", "a.ml:EASY", "--json"))[0]["status"] == "proved"


@pytest.mark.parametrize(
    "body",
    [
        "let rec spin () = try let rec f n = f (n + 1) in f 0 with _ -> spin () in spin ()",
        "let rec eat l = eat (String.make 100000 'x' :: l) in eat []",
        "let rec deep n = 1 + deep n in ignore(deep 0); ALL_TAC g",
        "exit 0",
        "Unix.sleep 100; ALL_TAC g",
    ],
    ids=["loops", "eats memory", "overflows", "exits", "sleeps"],
)
def test_a_tactic_that_misbehaves_costs_only_its_own_try(workspace, goal_in, body):
    hol_light()
    text = f"let SIMP_TAC (_:thm list) : tactic = fun g -> {body};;\ng ‸`!x:real. x < x + &1`;;"
    assert workspace.prove(goal_in("a.ml", text)).status is Status.PROVED
