"""Finding the file that an include names. Every request does this for every include."""

import os
import stat
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path


def real_path(path: str | Path) -> Path:
    """Unlike `Path.resolve`, it leaves a loop of links for the reading of the file to complain of."""
    return Path(os.path.realpath(path))


def first_file(name: str, folders: Iterable[Path]) -> Path | None:
    """The resolved path of `name` in the first of `folders` that has it."""
    for folder in folders:
        path = os.path.join(folder, name)  # noqa: PTH118 (pathlib takes several times as long)
        try:
            status = os.stat(path)  # noqa: PTH116
        except (OSError, ValueError):
            continue
        if stat.S_ISREG(status.st_mode):
            return _resolved(path, status.st_ino, status.st_ctime_ns)
    return None


@lru_cache(1 << 14)
def _resolved(path: str, *_identity: int) -> Path:
    return real_path(path)
