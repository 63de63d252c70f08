"""What attempts found out about phrases. A note holds for as long as its phrase's text does."""

from collections.abc import Sequence
from pathlib import Path

from premsel.library.attempt import Failures, Subgoal
from premsel.library.document import Document, Goal
from premsel.library.facts import Diagnostic
from premsel.library.text import Span

_HOLES_REMEMBERED = 256


class Notes:
    def __init__(self) -> None:
        self._failures: dict[Path, dict[str, str]] = {}
        self._subgoals: dict[tuple[Path, str, Span], Sequence[Subgoal]] = {}

    def set_failures(self, failures: Failures) -> None:
        for document, messages in failures.items():
            self._failures[document.path] = {
                document.source(phrase): text for phrase, text in messages.items()
            }

    def failures(self, document: Document) -> list[Diagnostic]:
        messages = self._failures.get(document.path)
        phrases = range(len(document.phrases) if messages else 0)
        return [
            Diagnostic(document.span(phrase), messages[source])
            for phrase in phrases
            if messages and (source := document.source(phrase)) in messages
        ]

    def set_subgoals(self, goal: Goal, subgoals: Sequence[Subgoal]) -> None:
        if goal.claim.is_hole:
            recent = list(self._subgoals.items())[-_HOLES_REMEMBERED:]
            self._subgoals = dict([*recent, (_key(goal), subgoals)])

    def subgoals(self, goal: Goal) -> Sequence[Subgoal]:
        return self._subgoals.get(_key(goal), ())


def _key(goal: Goal) -> tuple[Path, str, Span]:
    return goal.document.path, goal.source, goal.claim.proof
