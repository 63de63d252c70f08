"""The scope of a HOL Light phrase: what loading the core and then its file would bind before it."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from premsel.errors import PremselError
from premsel.hol_light.installation import Installation, find_installation
from premsel.hol_light.modules import Modules
from premsel.hol_light.reading.directives import ExtendLoadPath, Load, ModuleEnd, ModuleStart, Open
from premsel.library.document import Document
from premsel.library.facts import Diagnostic
from premsel.library.format import Opener
from premsel.library.paths import first_file
from premsel.library.scope import Layout, Run
from premsel.library.text import MAX_NESTING, Span
from premsel.settings import Settings

_MAX_LOADS = 20_000


class Stretch(NamedTuple):
    """Phrases that load one after another, with no other file between them."""

    document: Document
    start: int
    stop: int
    ends_file: bool


@dataclass
class HolLayout(Layout):
    installation: Installation | None = None
    stretches: list[Stretch] = field(default_factory=list)
    core_stretches: int = 0
    load_path: list[Path] = field(default_factory=list)


class _Reached(Exception):
    """The walk has come to the goal."""


def load_path(settings: Settings, installation: Installation | None) -> list[Path]:
    """Where `needs` looks, in HOL Light's order, with the project's root as the current folder."""
    extra = os.environ.get("HOLLIGHT_LOAD_PATH", "").split(os.pathsep)
    named = [_folder(entry.strip("'\""), settings, installation) for entry in extra if entry]
    return [settings.root, *([installation.folder] if installation else []), *named, *settings.load_path]


def layout(document: Document, phrase: int, opener: Opener, settings: Settings) -> HolLayout:
    return _Walk(document, phrase, opener, settings).run()


def _folder(name: str, settings: Settings, installation: Installation | None) -> Path:
    if installation and (name == "$" or name.startswith("$/")):
        return installation.folder / name[2:]
    return settings.root / name


_cores: dict[Installation, "_Walk"] = {}
"""The walk at the end of each core. Every scope starts with it, and it is most of a small one's cost."""


class _Walk:
    def __init__(self, document: Document, phrase: int, opener: Opener, settings: Settings) -> None:
        self._goal, self._phrase, self._open, self._settings = document, phrase, opener, settings
        self._modules = Modules()
        self._layout = HolLayout()
        self._loaded: set[tuple[str, str]] = set()
        self._loading: list[Path] = []

    def run(self) -> HolLayout:
        result = self._layout
        try:
            try:
                self._load_core()
            except PremselError as error:
                result.diagnostics.append((self._goal, Diagnostic(Span(0, 0), str(error))))
            result.core_stretches = len(result.stretches)
            result.load_path = load_path(self._settings, result.installation)
            self._load(self._goal)
        except _Reached:
            result.bindings = self._modules.bindings
        return result

    def _load_core(self) -> None:
        installation = find_installation(self._goal.path.parent, self._settings.hol_light)
        known = _cores.get(installation)
        if known and all(self._is_current(document) for document in known._layout.documents):
            self._continue_from(known)
            return
        self._layout.installation, self._layout.load_path = installation, [installation.folder]
        self._load(self._open(installation.core))
        if (database := installation.folder / "database.ml").exists():
            self._load(self._open(database), once=True)
        if not self._layout.diagnostics:
            _cores[installation] = _Walk(self._goal, 0, self._open, self._settings)
            _cores[installation]._continue_from(self)

    def _is_current(self, document: Document) -> bool:
        return document.path != self._goal.path and self._open(document.path) is document

    def _continue_from(self, other: "_Walk") -> None:
        self._modules, self._loaded = other._modules.copy(), set(other._loaded)
        for name, value in vars(other._layout).items():
            setattr(self._layout, name, list(value) if isinstance(value, list) else value)

    def _load(self, document: Document, *, once: bool = False) -> None:
        # HOL Light too knows a file by its base name and content.
        if once and (document.path.name, document.text) in self._loaded:
            return
        is_goal = document.path == self._goal.path
        document, stop = (self._goal, self._phrase) if is_goal else (document, len(document.phrases))
        self._layout.documents.append(document)
        self._loading.append(document.path)
        start, depth = 0, self._modules.depth
        for number in document.directives:
            if number >= stop:
                break
            directive = document.phrases[number].directive
            self._add(document, start, number if isinstance(directive, Load) else number + 1)
            start = number + 1
            try:
                self._follow(directive, document)
            except PremselError as error:
                self._layout.diagnostics.append((document, Diagnostic(document.span(number), str(error))))
        self._add(document, start, stop, ends_file=not is_goal)
        if is_goal:
            raise _Reached
        while self._modules.depth > depth:
            self._modules.end()
        self._loading.pop()
        self._loaded.add((document.path.name, document.text))

    def _add(self, document: Document, start: int, stop: int, *, ends_file: bool = False) -> None:
        if start < stop or ends_file:
            self._layout.stretches.append(Stretch(document, start, stop, ends_file))
        first, last = document.facts_before[start], document.facts_before[stop]
        if first < last and self._modules.bind(len(self._layout.runs)):
            self._layout.runs.append(Run(document, np.arange(first, last)))

    def _follow(self, directive: object, document: Document) -> None:
        match directive:
            case Load(command, file):
                self._load(self._open(self._find(command, file, document)), once=command == "needs")
            case ExtendLoadPath(folders):
                extra = [_folder(name, self._settings, self._layout.installation) for name in folders]
                self._layout.load_path = [*self._layout.load_path, *extra]
            case ModuleStart(name, is_functor):
                self._modules.start(name, is_functor)
            case ModuleEnd():
                self._modules.end()
            case Open(module, is_exported, alias):
                self._modules.open(module, is_exported, alias)

    def _find(self, command: str, file: str, document: Document) -> Path:
        folders = self._layout.load_path
        if command == "loads" and self._layout.installation:
            folders = [self._layout.installation.folder]
        # Failing that, the user starts HOL Light in some folder above the file.
        path = first_file(file, folders) or first_file(file, document.path.parents)
        if path is None:
            raise PremselError(f"Cannot find {file}. Add its folder to load_path in premsel.toml.")
        if path in self._loading:
            raise PremselError(f"{file} is already being loaded: the files need each other in a circle.")
        if len(self._loading) > MAX_NESTING or len(self._layout.documents) > _MAX_LOADS:
            raise PremselError(f"This passes the limit of {_MAX_LOADS} loads, nested {MAX_NESTING} deep.")
        return path
