"""Which provers are installed, in which versions."""

import re
import subprocess
from importlib.metadata import packages_distributions, version

from premsel.programs import find_program
from premsel.provers.prover import Prover


def version_of(prover: Prover) -> str | None:
    """None if it is missing or does not start."""
    if not prover.is_installed():
        return None
    if prover.is_embedded:
        return version(packages_distributions()[prover.program][0])
    try:
        command = [str(find_program(prover.program)), *prover.version_options]
        output = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=10).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    number = re.search(rb"\d+\.\d[\w.]*", output)
    return number[0].decode() if number else "of unknown version"


def version_and_place(prover: Prover) -> str | None:
    place = ", embedded" if prover.is_embedded else f" at {find_program(prover.program)}"
    return (found := version_of(prover)) and found + place
