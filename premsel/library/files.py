"""Reading and writing files, with every byte that is not edited kept as it is."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from premsel.errors import PremselError
from premsel.library.text import Edit, edited, printable

MAX_FILE_BYTES = 64 << 20


def check_size(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise PremselError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MB. Split it.")


def read_text(path: Path, *, any_file: bool = False) -> str:
    """Only with `any_file` may it be a pipe or a device, on which reading could wait for ever."""
    return printable(_read_exactly(path, any_file))


def read_listing(path: Path, *, any_file: bool = False) -> str:
    """For a file into which no offset points, so that its byte order mark can go."""
    return read_text(path, any_file=any_file).removeprefix("\ufeff")


def edit_file(path: Path, expected: str, edits: Iterable[Edit]) -> None:
    """Apply edits atomically to a file that reads as `expected`. Every other byte stays as it is."""
    text = _read_exactly(path)
    if printable(text) != expected:
        raise PremselError(f"{path} changed just now, so the proof was not written.")
    content = edited(text, edits).encode("utf-8", "surrogateescape")
    try:
        if not os.access(path, os.W_OK):
            raise PermissionError(0, "the file is read-only")
        write_atomically(path, content, durable=True)
    except OSError as error:
        raise PremselError(f"Cannot write {path}: {error.strerror}.") from error


def write_atomically(path: Path, content: bytes, *, durable: bool = False) -> None:
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".premsel-")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(descriptor)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _read_exactly(path: Path, any_file: bool = False) -> str:
    try:
        if path.exists() and not (any_file or path.is_file()):
            raise PremselError(f"Cannot read {path}: it is not a regular file.")
        check_size(path, path.stat().st_size)
        return path.read_bytes().decode("utf-8", "surrogateescape")
    except OSError as error:
        raise PremselError(f"Cannot read {path}: {error.strerror}.") from error
