"""Which provers are installed, in which versions."""

import re
import subprocess
from collections.abc import Iterator
from importlib.metadata import packages_distributions, version

from premsel.programs import find_program
from premsel.provers.known import PROVERS
from premsel.provers.prover import Prover


def prover_versions() -> Iterator[tuple[Prover, str | None]]:
    for prover in PROVERS.values():
        yield prover, _version(prover) if prover.is_installed() else None


def _version(prover: Prover) -> str | None:
    if prover.is_embedded:
        return f"{version(packages_distributions()[prover.program][0])}, embedded"
    path = find_program(prover.program)
    try:
        command = [str(path), *prover.version_options]
        output = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=10).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    number = re.search(rb"\d+\.\d[\w.]*", output)
    return f"{number[0].decode() if number else 'unknown version'} at {path}"
