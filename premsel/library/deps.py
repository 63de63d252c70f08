"""Reads a file of `name:premise premise` lines."""

from pathlib import Path

from premsel.errors import PremselError
from premsel.library.files import read_listing


def read_deps(path: Path) -> dict[str, list[str]]:
    """The premises of each name. Several lines for one name add up."""
    premises: dict[str, list[str]] = {}
    for number, line in enumerate(read_listing(path).splitlines(), 1):
        name, colon, cited = line.partition(":")
        if line.strip():
            if not colon or len(name.split()) != 1:
                raise PremselError(f"{path}:{number}: expected `name:premise premise`, found {line[:60]!r}.")
            premises.setdefault(name.strip(), []).extend(cited.split())
    return premises
