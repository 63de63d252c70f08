"""Times the HOL Light checker through `premsel prove`, from an empty cache and no running process."""

import os
import tempfile
import time
from pathlib import Path

from premsel.hol_light.checker.states import States
from tests.support import json_lines, premsel

GOAL = "let GOAL = prove(`!s t:A->bool. FINITE s ==> CARD(s INTER t) <= CARD s`, CHEAT_TAC);;\n"


def prove(what, file, text):
    file.write_text(text)
    started = time.perf_counter()
    (line,) = json_lines(premsel("prove", file, "--jobs", 2, "--json"))
    print(f"  {what:28} {time.perf_counter() - started:6.1f} s   {line['status']}", flush=True)


def measure(needs, file):
    prove("from nothing", file, needs + GOAL)
    prove("warm", file, needs + GOAL)
    prove("after an edit just above", file, needs + "let NEW = prove(`1 < 2`, ARITH_TAC);;\n" + GOAL)
    print(f"  {'memory of all states':28} {sum(state.memory() for state in States().living()) / 1e9:6.2f} GB")
    premsel("checker", "stop")


if __name__ == "__main__":
    for needs in ("", 'needs "Multivariate/make.ml";;\n'):
        with tempfile.TemporaryDirectory() as home:
            os.environ["PREMSEL_HOME"] = home
            print(needs.strip() or "The core alone")
            measure(needs, Path(home, "goal.ml"))
