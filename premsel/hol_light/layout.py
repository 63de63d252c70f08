"""The scope of a HOL Light phrase: what loading the core and then its file would bind before it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeGuard

import numpy as np

from premsel.errors import PremselError
from premsel.hol_light.installation import Installation, find_installation
from premsel.hol_light.modules import Modules
from premsel.hol_light.reading.directives import (
    STANDARD_LOADERS,
    ExtendLoadPath,
    Load,
    ModuleEnd,
    ModuleStart,
    Open,
    files_named,
)
from premsel.hol_light.reading.lexer import code_of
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
    sequel: str | None = None
    """What the project's own loader runs after the file."""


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


@lru_cache(4)
def _files_named(document: Document) -> list[str]:
    return files_named(document.text, code_of(document.text))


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
        self._build_order: list[Path] = []
        self._places: dict[Path, int] = {}
        self._built = 0
        """How many files of the build order have been started."""

    def run(self) -> HolLayout:
        result = self._layout
        try:
            with self._noting(self._goal, Span(0, 0)):
                self._load_core()
            result.core_stretches = len(result.stretches)
            result.load_path = load_path(self._settings, result.installation)
            self._load_surroundings()
            self._load(self._goal)
        except _Reached:
            result.bindings = self._modules.bindings
        return result

    def _load_surroundings(self) -> None:
        """What the goal's file takes to be loaded already, without saying so."""
        installation, settings = self._layout.installation, self._settings
        if not (
            installation and self._goal.path.is_relative_to(installation.folder)
        ) or settings.root.is_relative_to(installation.folder):
            for file in settings.prelude:
                with self._noting(self._goal, Span(0, 0)):
                    self._load(self._open(self._find("needs", file, self._goal)), once=True)
            if settings.build_order:
                with self._noting(self._goal, Span(0, 0)):
                    listing = self._open(self._find("needs", settings.build_order, self._goal))
                    found = (first_file(name, self._layout.load_path) for name in _files_named(listing))
                    self._build_order = list(dict.fromkeys(filter(None, found)))
                    self._places = {path: place for place, path in enumerate(self._build_order)}
        if make := self._make_file():
            self._load(make)

    def _make_file(self) -> Document | None:
        """The folder's make.ml, if it loads the goal's file and that does not load its own prerequisites."""
        goal = self._goal
        path = first_file("make.ml", [goal.path.parent])
        if path is None or path == goal.path or goal.path in self._places:
            return None
        with suppress(PremselError):
            make, own = self._open(path), self._loaded_by(goal)
            siblings = [file for file in self._loaded_by(make) if file.parent == goal.path.parent]
            # The first file, if it loads anything, is written to stand alone.
            stands_alone = any(file in siblings for file in own) or (
                bool(own) and siblings[:1] == [goal.path]
            )
            return make if goal.path in siblings and not stands_alone else None
        return None

    def _loaded_by(self, document: Document) -> list[Path]:
        found = []
        for number in document.directives:
            if self._is_load(directive := document.phrases[number].directive):
                with suppress(PremselError):
                    found.append(self._find(directive.command, directive.file, document))
        return found

    def _is_load(self, directive: object) -> TypeGuard[Load]:
        return isinstance(directive, Load) and (
            directive.command in (*STANDARD_LOADERS, *self._settings.loaders)
            or directive.command.endswith("needs")
        )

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

    def _load(self, document: Document, *, once: bool = False, sequel: str | None = None) -> None:
        place = self._places.get(document.path, -1)
        while self._built < place:
            self._built += 1
            with self._noting(document, Span(0, 0)):
                self._load(
                    self._open(self._build_order[self._built - 1]),
                    once=True,
                    sequel=self._settings.after_load,
                )
        self._built = max(self._built, place + 1)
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
            self._add(document, start, number if self._is_load(directive) else number + 1)
            start = number + 1
            with self._noting(document, document.span(number)):
                self._follow(directive, document)
        self._add(document, start, stop, ends_file=not is_goal, sequel=sequel)
        if is_goal:
            raise _Reached
        while self._modules.depth > depth:
            self._modules.end()
        self._loading.pop()
        self._loaded.add((document.path.name, document.text))

    @contextmanager
    def _noting(self, document: Document, span: Span) -> Iterator[None]:
        try:
            yield
        except PremselError as error:
            self._layout.diagnostics.append((document, Diagnostic(span, str(error))))

    def _add(
        self, document: Document, start: int, stop: int, *, ends_file: bool = False, sequel: str | None = None
    ) -> None:
        if start < stop or ends_file:
            self._layout.stretches.append(Stretch(document, start, stop, ends_file, sequel))
        first, last = document.facts_before[start], document.facts_before[stop]
        if first < last and self._modules.bind(len(self._layout.runs)):
            self._layout.runs.append(Run(document, np.arange(first, last)))

    def _follow(self, directive: object, document: Document) -> None:
        match directive:
            case Load(command, file) if self._is_load(directive):
                is_standard = command in STANDARD_LOADERS
                once, sequel = (
                    command == "needs" or not is_standard,
                    None if is_standard else self._settings.after_load,
                )
                self._load(self._open(self._find(command, file, document)), once=once, sequel=sequel)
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
