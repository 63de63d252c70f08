"""Paths and helpers that several test files share."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from premsel.errors import PremselError
from premsel.hol_light.installation import find_installation

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "docs/examples"
SAMPLES = ROOT / "tests/samples"
SHARED = ROOT.parent / "shared"
SCRIPTS = Path(sys.executable).parent

PIGEONHOLE = "\n".join(
    [
        *(f"fof(p{p}, axiom, {' | '.join(f'at(p{p}, h{h})' for h in range(13))})." for p in range(14)),
        "fof(alone, axiom, ![P, Q, H]: ((at(P, H) & at(Q, H)) => P = Q)).",
        f"fof(differ, axiom, $distinct({', '.join(f'p{p}' for p in range(14))})).",
        "fof(hard, conjecture, $false).\n",
    ]
)
"""A problem that keeps every prover busy for minutes."""


def require(is_present, what):
    """In CI a missing tool is a failure; elsewhere the test is skipped."""
    if not is_present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def hol_light():
    try:
        return find_installation(ROOT, None)
    except PremselError:
        require(False, "HOL Light")


def stock_hol_light(script, folder=None):
    """What a HOL Light that knows nothing of premsel prints for a script. It ends with `AXIOMS n`."""
    installation = hol_light()
    launcher = installation.launcher()
    command = [launcher] if launcher.suffix == ".sh" else [launcher, "-init", installation.folder / "hol.ml"]
    script += '\nPrintf.printf "AXIOMS %d\\n%!" (length(axioms()));;\n'
    variables = {**os.environ, "LINE_EDITOR": "env"}
    return subprocess.run(
        command, input=script, text=True, errors="replace", capture_output=True, cwd=folder, env=variables
    ).stdout


def premsel(*arguments, **options):
    return subprocess.run(
        [SCRIPTS / "premsel", *map(str, arguments)], capture_output=True, text=True, **options
    )


def json_lines(completed):
    return [json.loads(line) for line in completed.stdout.splitlines()]


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def running_provers(pid):
    """The children of a process's wardens."""
    try:
        return [prover for warden in psutil.Process(pid).children() for prover in warden.children()]
    except psutil.NoSuchProcess:
        return []


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
