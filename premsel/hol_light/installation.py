"""Finds HOL Light by looking at files. Nothing is run."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from premsel.errors import PremselError
from premsel.library.files import read_text
from premsel.programs import find_program

INSTALL = "sudo apt install hol-light libnum-ocaml-dev  (or: opam install hol_light)"

_DEBIAN = Path("/usr/share/hol-light")
_NUMS = ("ocaml/nums.cma", "*/ocaml/*/nums.cma", "*/ocaml/*/num/nums.cma")
_USUAL_FOLDERS = (_DEBIAN, "/usr/local/share/hol-light", "~/hol-light", "~/hol_light")


class Installation(NamedTuple):
    folder: Path

    @property
    def core(self) -> Path:
        """The file that lists the core's files."""
        listing = self.folder / "hol_lib.ml"
        return listing if listing.exists() else self.folder / "hol.ml"

    @property
    def version(self) -> str:
        match = re.search(r'hol_version = "(.*?)"', read_text(self.folder / "hol.ml"))
        return match[1] if match else "of unknown version"

    def check(self) -> None:
        """Raises PremselError, with the remedy, if it is plain that HOL Light cannot start."""
        if self.launcher() == _DEBIAN / "ocaml" and not any(
            any(Path("/usr/lib").glob(place)) for place in _NUMS
        ):
            raise PremselError(
                "Debian's HOL Light lacks its number library. Run: sudo apt install libnum-ocaml-dev"
            )

    def launcher(self) -> Path:
        """Debian's toplevel, or the `hol.sh` of a built checkout or an opam switch."""
        for candidate in (
            self.folder / "hol.sh",
            self.folder.parent.parent / "bin/hol.sh",
            self.folder / "ocaml",
        ):
            if candidate.is_file():
                return candidate
        raise PremselError(
            f"HOL Light in {self.folder} is not built. Run `make` there, in a version of March 2024 or later."
        )


def find_installation(near: Path, configured: Path | None) -> Installation:
    """The installation that a file in the folder `near` belongs with."""
    if named := configured or os.environ.get("HOLLIGHT_DIR"):
        if not _is_installation(Path(named)):
            source = "The setting hol_light" if configured else "HOLLIGHT_DIR"
            raise PremselError(f"{source} names {named}, but there is no hol.ml in it.")
        return Installation(Path(named).resolve())
    found = _enclosing(near) or next(filter(_is_installation, _candidates()), None)
    if found is None:
        raise PremselError(f"HOL Light was not found. Set HOLLIGHT_DIR, or install it: {INSTALL}")
    return Installation(found.resolve())


def _is_installation(folder: Path) -> bool:
    return (folder / "hol.ml").is_file() and (folder / "fusion.ml").is_file()


def _enclosing(near: Path) -> Path | None:
    candidates = (
        inner for folder in (near, *near.parents) for inner in (folder, folder / "_opam/lib/hol_light")
    )
    return next(filter(_is_installation, candidates), None)


def _candidates() -> Iterator[Path]:
    if script := find_program("hol.sh"):
        with suppress(PremselError):
            if named := re.search(r"""HOLLIGHT_DIR=["']?(/[^"'\n]*)""", read_text(script)):
                yield Path(named[1])
        yield script.resolve().parent
        yield script.parent.parent / "lib/hol_light"
    if switch := os.environ.get("OPAM_SWITCH_PREFIX"):
        yield Path(switch, "lib/hol_light")
    yield from sorted(Path(os.environ.get("OPAMROOT", "~/.opam")).expanduser().glob("*/lib/hol_light"))
    yield from (Path(folder).expanduser() for folder in _USUAL_FOLDERS)
