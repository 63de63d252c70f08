"""Puts a tactic into a file, laid out as HOL Light's authors would."""

import re
from collections.abc import Sequence

from premsel.hol_light.reading.lexer import GOAL_START, code_of
from premsel.hol_light.scripts import Piece, pieces
from premsel.library.document import Goal
from premsel.library.text import Edit, Span, line_ending

_WIDTH = 79
_BREAK = re.compile(r"(?<=;) |(?<= THEN) |(?<= THENL) ")


def proof_edit(goal: Goal, tactic: str) -> Edit:
    """`tactic` already fits the precedence around the goal's proof.

    A repaired script keeps its own layout.
    """
    document, span = goal.document, goal.absolute(goal.claim.proof)
    newline = line_ending(document.text)
    if "\n" in tactic or "(*" in tactic or tactic == span.of(document.text):
        return Edit(span, tactic)
    if GOAL_START.match(goal.source) and not goal.claim.is_hole:
        return Edit(span, f"{missing_end(goal)}{newline}e({laid_out(tactic, 'e(', newline)});;")
    line, column = document.lines.position(span.start)
    return Edit(span, laid_out(tactic, document.lines.span(line).of(document.text)[:column], newline))


def missing_end(goal: Goal) -> str:
    """What must end a `g` phrase before a step can follow it."""
    return "" if goal.source[: goal.claim.proof.start].endswith(";;") else ";;"


def laid_out(tactic: str, before: str, newline: str) -> str:
    """A tactic of one line, broken to follow `before` on its line. Only spaces between its tokens change."""
    indent = before[: len(before) - len(before.lstrip())]
    if before.strip():
        opening = re.search(r"[\[(][^\[\]()]*$", before)
        indent = re.sub(r"[^\t]", " ", before[: opening.start() + 1]) if opening else indent or "  "
    page = _Page(tactic, before)
    page.fill(pieces(page.code, Span(0, len(tactic))), indent if len(indent) < _WIDTH // 2 else "    ")
    return newline.join(page.lines)[len(before) :]


class _Page:
    def __init__(self, tactic: str, before: str) -> None:
        self._tactic, self.code, self.lines = tactic, code_of(tactic), [before]

    def fill(self, sequence: Sequence[Piece], indent: str) -> None:
        needs_line = False
        for number, piece in enumerate(sequence):
            text, is_last = piece.span.of(self._tactic), number + 1 == len(sequence)
            width = len(text) + len("));;" if is_last else " THENL")
            if number:
                self.lines[-1] += " THEN" if piece.branches is None else " THENL"
                if needs_line or not self._fits(width + 1):
                    self.lines.append(indent if piece.branches is None else indent + " ")
                else:
                    self.lines[-1] += " "
            first_line = len(self.lines)
            if self._fits(width):
                self.lines[-1] += text
            elif piece.branches or piece.inner:
                self._bracketed(text, piece.branches or [piece.inner or []])
            else:
                self._step(piece.span)
            needs_line = len(self.lines) > first_line

    def _bracketed(self, text: str, branches: Sequence[Sequence[Piece]]) -> None:
        self.lines[-1] += text[0]
        indent = self._margin()
        for number, branch in enumerate(branches):
            if number:
                self.lines[-1] += ";"
                self.lines.append(indent)
            self.fill(branch, indent)
        self.lines[-1] += text[-1]

    def _step(self, span: Span) -> None:
        """Breaks inside a step's brackets, under the first of them."""
        opening = re.search(r"[(\[]", span.of(self.code))
        outer = self._margin()
        indent = outer + " " * (opening.end() if opening and len(outer) + opening.end() < _WIDTH // 2 else 2)
        cuts = [match.start() for match in _BREAK.finditer(self.code, *span)]
        for start, end in zip([span.start, *cuts], [*cuts, span.end], strict=True):
            if start == span.start or self._fits(end - start + len(" THEN") * (end == span.end)):
                self.lines[-1] += self._tactic[start:end]
            else:
                self.lines.append(indent + self._tactic[start + 1 : end])

    def _margin(self) -> str:
        return re.sub(r"[^\t]", " ", self.lines[-1])[: _WIDTH // 2]

    def _fits(self, width: int) -> bool:
        return len(self.lines[-1]) + width <= _WIDTH
