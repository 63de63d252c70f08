"""The structure of a proof script: steps joined by THEN, with THENL's branches and bracketed groups."""

from __future__ import annotations

import re
from typing import NamedTuple

from premsel.hol_light.reading.syntax import closing_bracket, trimmed
from premsel.library.text import Span

_JOINT = re.compile(r"[(\[]|(?<![\w'.])(?:THENL?|ORELSE|let|fun|function|if|match|try)(?![\w'])")
_SEPARATOR = re.compile(r"[(\[;]")


class Piece(NamedTuple):
    span: Span
    branches: list[list[Piece]] | None = None
    """If it is the list after a THENL."""
    inner: list[Piece] | None = None
    """If it is several pieces in round brackets."""


def pieces(code: str, span: Span) -> list[Piece]:
    """Whatever is not made with THEN or THENL is one step, however long."""
    found: list[Piece] = []
    start, position, joint = span.start, span.start, "THEN"

    def finish(end: int) -> None:
        own = trimmed(code, start, end)
        inside = _inside(code, own)
        if joint == "THENL" and inside and code[own.start] == "[":
            found.append(Piece(own, [pieces(code, item) for item in items(code, inside)]))
        elif joint != "THEN" and found:
            # Tacticals group to the left, so all that came before is an operand.
            found[:] = [Piece(Span(found[0].span.start, own.end))]
        elif own.start < own.end:
            inner = pieces(code, bare) if (bare := unbracketed(code, own)) != own else []
            found.append(Piece(own, inner=inner if len(inner) > 1 else None))

    while match := _JOINT.search(code, position, span.end):
        position = match.end()
        if match[0] in "([":
            position = (closing_bracket(code, position) or span.end) + 1
        elif match[0].islower():
            break
        else:
            finish(match.start())
            start, joint = match.end(), match[0]
    finish(span.end)
    return found


def items(code: str, inside: Span) -> list[Span]:
    """The items of a list, given what is between its brackets."""
    found, start, position = [], inside.start, inside.start
    while match := _SEPARATOR.search(code, position, inside.end):
        position = match.end()
        if match[0] == ";":
            found.append(trimmed(code, start, match.start()))
            start = position
        else:
            position = (closing_bracket(code, position) or inside.end) + 1
    return [item for item in (*found, trimmed(code, start, inside.end)) if item.start < item.end]


def unbracketed(code: str, span: Span) -> Span:
    """Without round brackets around all of it. Some authors put each step into one or two pairs."""
    while code[span.start] == "(" and (inside := _inside(code, span)) and inside.of(code).strip():
        span = trimmed(code, *inside)
    return span


def _inside(code: str, span: Span) -> Span | None:
    """What is between the brackets, if `span` is one pair of them."""
    is_pair = span.of(code)[:1] in ("(", "[") and closing_bracket(code, span.start + 1) == span.end - 1
    return Span(span.start + 1, span.end - 1) if is_pair else None
