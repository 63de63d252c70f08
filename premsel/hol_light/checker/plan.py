"""The steps that bring a fresh toplevel to the state at a goal, with the library's proofs skipped."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from premsel.hol_light.checker.connection import ocaml_string
from premsel.hol_light.layout import HolLayout, Stretch
from premsel.hol_light.reading import reader
from premsel.hol_light.reading.claims import claims
from premsel.hol_light.reading.directives import ModuleEnd, ModuleStart
from premsel.hol_light.reading.lexer import GOAL_START
from premsel.library.document import Document
from premsel.library.facts import Phrase
from premsel.library.files import read_text
from premsel.library.text import Edit, Span, edited

BRIDGE = Path(__file__).with_name("bridge.ml")
KERNEL = Path(__file__).with_name("kernel.ml")

# The list of every theorem, which only HOL Light's `search` reads, takes long to compile.
_SEARCH_DATABASE = re.compile(r"theorems\s*:=")
_LONE_STEP = re.compile(r"e\b(?!')")

_texts: WeakKeyDictionary[Document, list[str]] = WeakKeyDictionary()


class Step(NamedTuple):
    text: str
    document: Document
    phrase: int | None
    """None for a step of our own."""
    ends_file: bool = False
    parts: tuple[Step, ...] = ()
    """If it is a module: its header, the steps inside it, and its end."""

    @staticmethod
    def module(parts: Sequence[Step]) -> Step:
        return parts[0]._replace(text="\n".join(part.text for part in parts), parts=tuple(parts))


class Plan:
    def __init__(self, layout: HolLayout) -> None:
        assert layout.installation
        self.installation = layout.installation
        self.steps: list[Step] = []
        self.core_size = 0
        """The number of steps in the core, or 0 if the goal is in it."""
        self._modules: dict[Document, list[list[Step]]] = {}
        self.setup_size = 0
        """The number of steps up to the bridge's own. Nothing can work if one of them fails."""
        if self.installation.core.name != "hol.ml":
            self._add_preamble()
        in_project = False
        for number, stretch in enumerate(layout.stretches):
            if not in_project and not stretch.document.path.is_relative_to(self.installation.folder):
                in_project = True
                self.steps.append(Step(_enter_project(layout), stretch.document, None))
            self._add(stretch)
            if number + 1 == layout.core_stretches:
                self.core_size = len(self.steps)
        # The modules around the goal never end, so their contents run as they would at top level.
        self.steps += [step for stack in self._modules.values() for module in stack for step in module[1:]]

    def keys(self, counts: set[int]) -> dict[int, str]:
        """For each count, a name for the state after that many steps."""
        launcher = self.installation.launcher()
        digest = hashlib.blake2b(
            f"{launcher} {launcher.stat().st_mtime_ns}".encode(errors="replace"), digest_size=10
        )
        digest.update(_source(BRIDGE).encode())
        keys, done = {}, 0
        for count in sorted(count for count in counts if count <= len(self.steps)):
            digest.update("".join([step.text + "\0" for step in self.steps[done:count]]).encode())
            keys[count], done = digest.hexdigest(), count
        return keys

    def _add_preamble(self) -> None:
        """From version 3 on, hol.ml sets up syntax and loader and then hands over to the core's list."""
        path = self.installation.folder / "hol.ml"
        document = Document.read(path, read_text(path), reader.scan)
        for phrase, text in enumerate(_shortened(document)):
            if self.installation.core.name in text:
                return
            self.steps.append(Step(text, document, phrase))

    def _add(self, stretch: Stretch) -> None:
        document = stretch.document
        texts, stack = _shortened(document), self._modules.setdefault(document, [])
        for phrase in range(stretch.start, stretch.stop):
            step, directive = Step(texts[phrase], document, phrase), document.phrases[phrase].directive
            if isinstance(directive, ModuleStart):
                stack.append([])
            elif isinstance(directive, ModuleEnd) and stack:
                step = Step.module([*stack.pop(), step])
            if step.text:
                (stack[-1] if stack else self.steps).append(step)
        if stretch.ends_file:
            self.steps += [module[0] for module in self._modules.pop(document)]
            if document.path == self.installation.folder / "tactics.ml":
                self.steps.append(Step(_source(KERNEL), document, None))
                self.setup_size = len(self.steps)
            if stretch.sequel:
                self.steps.append(Step(f"{stretch.sequel}\n;;", document, None))
            self.steps.append(Step(_mark_loaded(document.path), document, None, ends_file=True))


@cache
def _source(path: Path) -> str:
    return path.read_text("utf-8")


def _enter_project(layout: HolLayout) -> str:
    """For code that loads files in ways that reading cannot follow."""
    folders = "; ".join(ocaml_string(str(folder)) for folder in layout.load_path)
    return f"Sys.chdir {ocaml_string(str(layout.load_path[0]))};; load_path := [{folders}];;"


def _mark_loaded(path: Path) -> str:
    name, whole = ocaml_string(path.name), ocaml_string(str(path))
    return f"try loaded_files := ({name}, Digest.file {whole}) :: !loaded_files with Sys_error _ -> ();;"


def _shortened(document: Document) -> list[str]:
    if document not in _texts:
        sources = list(map(document.source, range(len(document.phrases))))
        # Steps that stand apart from their `g` need the goals that the earlier steps really leave.
        runs_steps = any(map(_LONE_STEP.match, sources))
        _texts[document] = list(_shorten_all(document, sources, runs_steps))
    return _texts[document]


def _shorten_all(document: Document, sources: list[str], runs_steps: bool) -> Iterator[str]:
    for source, phrase in zip(sources, document.phrases, strict=True):
        if phrase.detail:
            source = edited(source, skipping(phrase))
        elif _SEARCH_DATABASE.match(source):
            source = ""
        elif GOAL_START.match(source) and not runs_steps and not phrase.diagnostics:
            steps, is_open = claims(source)[0].proof, claims(source)[0].is_open
            source = source if is_open else Edit(steps, " e Premsel.pass;;").applied(source)
        is_complete = not source or source.endswith(";;") or isinstance(phrase.directive, ModuleStart)
        yield source if is_complete else source + "\n;;"


def skipping(phrase: Phrase, spared: int = -1) -> list[Edit]:
    """Edits that make each `prove` an assumption, but for one whose script is at `spared`.

    `prove` itself is left alone, so every rule stays sound.
    """
    offsets, edits = phrase.detail if isinstance(phrase.detail, tuple) else (), []
    for at in range(0, len(offsets), 4):
        keyword, script = Span(*offsets[at : at + 2]), Span(*offsets[at + 2 : at + 4])
        if not script.touches(spared):
            edits += [Edit(keyword, "Premsel.assume"), Edit(script, "()")]
    return edits
