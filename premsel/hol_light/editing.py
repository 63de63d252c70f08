"""Puts a tactic into a file, laid out to suit its place."""

import re

from premsel.hol_light.reading.lexer import GOAL_START
from premsel.library.document import Goal
from premsel.library.text import Edit, line_ending

_WIDTH = 79
_BREAK_AFTER = re.compile(r"`[^`]*`|\"[^\"]*\"|(?P<space>(?<=;) |(?<= THEN) |(?<= THENL) )|[(\[]|[)\]]")


def proof_edit(goal: Goal, tactic: str) -> Edit:
    """`tactic` is one line that already fits the precedence around the goal's proof."""
    document, span = goal.document, goal.absolute(goal.claim.proof)
    newline = line_ending(document.text)
    if GOAL_START.match(goal.source) and not goal.claim.is_hole:
        ending = "" if goal.source[: goal.claim.proof.start].endswith(";;") else ";;"
        return Edit(span, f"{ending}{newline}e({_wrapped(tactic, '  ', '  ', newline)});;")
    line, column = document.lines.position(span.start)
    before = document.lines.span(line).of(document.text)[:column]
    indent = before[: len(before) - len(before.lstrip())]
    if before.strip():
        opening = re.search(r"[\[(][^\[\]()]*$", before)
        indent = re.sub(r"[^\t]", " ", before[: opening.start() + 1]) if opening else indent or "  "
    return Edit(span, _wrapped(tactic, before, indent if len(indent) < _WIDTH // 2 else "    ", newline))


def _wrapped(tactic: str, before: str, indent: str, newline: str) -> str:
    """Breaks lines after `;` and THEN. Only spaces outside quotations change."""
    pieces, start, depth, piece_depth = list[tuple[str, int]](), 0, 0, 0
    for match in _BREAK_AFTER.finditer(tactic):
        if match["space"]:
            pieces.append((tactic[start : match.start()], piece_depth))
            start, piece_depth = match.end(), depth
        depth += (match[0] in "([") - (match[0] in ")]")
    pieces.append((tactic[start:], piece_depth))
    text, column = pieces[0][0], len(before) + len(pieces[0][0])
    for piece, depth in pieces[1:]:
        if column + 1 + len(piece) > _WIDTH:
            margin = indent + "  " * depth
            text, column = text + newline + margin + piece, len(margin) + len(piece)
        else:
            text, column = f"{text} {piece}", column + 1 + len(piece)
    return text
