"""Finding a goal again after its file has changed, and whether a proof of it still stands."""

from collections.abc import Sequence

from premsel.library.document import Document, Goal
from premsel.library.goals import goals_in
from premsel.library.library import Library
from premsel.library.scope import Premise
from premsel.library.text import unchanged_ends


def relocated(goal: Goal, document: Document) -> Goal | None:
    """The same goal in a later version of its file, if its phrase is there, unchanged, beyond doubt."""
    old, span = goal.document, goal.document.span(goal.phrase)
    prefix, suffix = unchanged_ends(old.text, document.text)
    source = goal.source
    same = [number for number in range(len(document.phrases)) if _has_text(document, number, source)]
    if span.end <= prefix or span.start >= len(old.text) - suffix:
        start = span.start + (0 if span.end <= prefix else len(document.text) - len(old.text))
        same = [number for number in same if document.starts[number] == start]
    elif sum(_has_text(old, number, source) for number in range(len(old.phrases))) > 1:
        return None
    return Goal(document, same[0], goal.claim) if len(same) == 1 else None


def means_the_same(library: Library, old: Goal, new: Goal, premises: Sequence[Premise]) -> bool:
    """Whether a proof of `old` still stands: its premises and the commands before it are as they were."""
    scope = library.scope(new.document, new.phrase)
    for premise in premises:
        namesakes = scope.namesakes(premise.fact.name)
        if not any(
            now.name == premise.name and now.fact.identity == premise.fact.identity for now in namesakes
        ):
            return False
    return _commands_before(library, old) == _commands_before(library, new)


def _commands_before(library: Library, goal: Goal) -> list[str]:
    document = goal.document
    others = (number for number in range(goal.phrase) if not document.phrases[number].facts)
    return [document.source(number) for number in others if not goals_in(library, document, number)]


def _has_text(document: Document, phrase: int, source: str) -> bool:
    start = document.starts[phrase]
    return document.ends[phrase] - start == len(source) and document.text.startswith(source, start)
