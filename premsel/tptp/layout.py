"""The scope of a TPTP formula."""

import os
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from premsel.errors import PremselError
from premsel.library.document import Document
from premsel.library.facts import Diagnostic
from premsel.library.format import Opener
from premsel.library.paths import first_file
from premsel.library.scope import Layout, Run
from premsel.library.text import MAX_NESTING
from premsel.ranking.features import Ints
from premsel.tptp.reading.parser import ASSUMED_ROLES, Include

_assumed: WeakKeyDictionary[Document, Ints] = WeakKeyDictionary()


def layout(document: Document, phrase: int, opener: Opener, root: Path) -> Layout:
    """A theorem or lemma sees what precedes it; anything else sees the whole file."""
    result = Layout()
    visited: set[tuple[Path, frozenset[str] | None]] = set()

    def add(current: Document, stop: int, names: frozenset[str] | None, including: tuple[Path, ...]) -> None:
        result.documents.append(current)
        numbers = _assumed_facts(current)
        if names is not None:
            numbers = numbers[[current.facts[number].name in names for number in numbers]]
        done = 0
        for directive in [*(number for number in current.directives if number < stop), stop]:
            upto = int(np.searchsorted(numbers, current.facts_before[directive]))
            if upto > done:
                result.runs.append(Run(current, numbers[done:upto]))
            done = upto
            if directive < stop:
                try:
                    include(current, directive, names, (*including, current.path))
                except PremselError as error:
                    result.diagnostics.append((current, Diagnostic(current.span(directive), str(error))))

    def include(
        current: Document, at: int, names: frozenset[str] | None, including: tuple[Path, ...]
    ) -> None:
        wanted = current.phrases[at].directive
        assert isinstance(wanted, Include)
        path = _find(wanted.file, (current.path.parent, document.path.parent), root)
        if path in including:
            raise PremselError(f"{wanted.file} includes itself.")
        if len(including) > MAX_NESTING:
            raise PremselError(f"Includes are nested more deeply than the limit of {MAX_NESTING}.")
        selected = names if wanted.names is None else wanted.names if names is None else names & wanted.names
        if (path, selected) not in visited:
            visited.add((path, selected))
            included = opener(path)
            add(included, len(included.phrases), selected, including)
            # A name may also belong to a declaration, or to a file that this one includes.
            if wanted.names and all(entry.facts for entry in included.phrases):
                missing = wanted.names.difference(fact.name for fact in included.facts)
                if missing:
                    raise PremselError(f"{wanted.file} has no formula named {', '.join(sorted(missing))}.")

    is_step = phrase < len(document.phrases) and document.phrases[phrase].detail in ASSUMED_ROLES
    add(document, phrase if is_step else len(document.phrases), None, ())
    return result


def _assumed_facts(document: Document) -> Ints:
    if document not in _assumed:
        roles = [phrase.detail for phrase in document.phrases if phrase.facts]
        _assumed[document] = np.flatnonzero([role in ASSUMED_ROLES for role in roles])
    return _assumed[document]


def _find(file: str, folders: tuple[Path, ...], root: Path) -> Path:
    library = os.environ.get("TPTP")
    found = first_file(file, [*folders, *([Path(library)] if library else []), root])
    if found is None:
        where = "in $TPTP" if library else "in $TPTP, which is not set"
        raise PremselError(f"Cannot find {file} beside this file or {where}.")
    return found
