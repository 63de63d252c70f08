"""Settings, as given in premsel.toml, LSP initialization options and command-line options."""

from __future__ import annotations

import math
import os
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from premsel.errors import PremselError

FILE_NAME = "premsel.toml"


@dataclass(frozen=True)
class Settings:
    root: Path
    """The folder that relative paths start from."""
    deps: Path | None = None
    timeout: float = 30.0
    jobs: int = field(default_factory=lambda: min(os.cpu_count() or 1, 8))
    ranker: str = "default"
    training: str = "both"
    suggestions: int = 16
    hol_light: Path | None = None
    load_path: tuple[Path, ...] = ()
    prelude: tuple[str, ...] = ()
    build_order: str | None = None
    loaders: tuple[str, ...] = ()
    after_load: str | None = None
    provers: tuple[str, ...] | None = None
    schedules: tuple[Path, ...] = ()
    checker_memory: float = 2.0
    """Gigabytes."""
    checker_idle: float = 60.0
    """Minutes."""
    in_background: bool = False
    """Not a key. Work at low priority keeps a checker of its own, whose forks would inherit that priority."""

    @staticmethod
    def find(folder: Path) -> Settings:
        """The settings of the nearest premsel.toml at or above `folder`."""
        folder = folder.resolve()
        for parent in (folder, *folder.parents):
            file = parent / FILE_NAME
            if file.is_file():
                try:
                    values = tomllib.loads(file.read_text("utf-8-sig", errors="replace"))
                except (OSError, tomllib.TOMLDecodeError) as error:
                    raise PremselError(f"Cannot read {file}: {error}") from error
                return Settings(parent).updated(values, str(file))
        return Settings(folder)

    def updated(self, values: Mapping[str, object], origin: str) -> Settings:
        """These settings with `values` laid over them. A value of None changes nothing."""
        changes = {}
        for key, value in values.items():
            if key not in _KEYS:
                raise PremselError(f"{origin}: there is no setting {key!r}. Use one of {', '.join(_KEYS)}.")
            expected, convert = _KEYS[key]
            if value is not None:
                try:
                    changes[key] = convert(value, self.root)
                except (TypeError, ValueError, RuntimeError):
                    raise PremselError(f"{origin}: {key} must be {expected}, not {value!r}.") from None
        return replace(self, **changes)


_Converter = Callable[[Any, Path], Any]


def _positive(*types: type) -> _Converter:
    def convert(value: Any, _root: Path) -> Any:
        if type(value) not in types or not 0 < value < math.inf:
            raise ValueError
        return value

    return convert


def _text(value: Any, _root: Path) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _one_of(*choices: str) -> _Converter:
    return lambda value, _root: choices[choices.index(value)]


def _path(value: Any, root: Path) -> Path:
    return (root / Path(value).expanduser()).resolve()


def _list_of(convert: _Converter) -> _Converter:
    def convert_all(value: Any, root: Path) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple):
            raise TypeError
        return tuple(convert(item, root) for item in value)

    return convert_all


_KEYS: dict[str, tuple[str, _Converter]] = {
    "deps": ("a path", _path),
    "timeout": ("a positive number of seconds", _positive(int, float)),
    "jobs": ("a positive whole number", _positive(int)),
    "ranker": ("a ranker's name", _text),
    "training": ("written, atp or both", _one_of("written", "atp", "both")),
    "suggestions": ("a positive whole number", _positive(int)),
    "hol_light": ("a path", _path),
    "load_path": ("a list of paths", _list_of(_path)),
    "prelude": ("a list of files' names", _list_of(_text)),
    "build_order": ("a file's name", _text),
    "loaders": ("a list of functions' names", _list_of(_text)),
    "after_load": ("an OCaml expression", _text),
    "provers": ("a list of provers' names", _list_of(_text)),
    "schedules": ("a list of paths", _list_of(_path)),
    "checker_memory": ("a positive number of gigabytes", _positive(int, float)),
    "checker_idle": ("a positive number of minutes", _positive(int, float)),
}
