"""Converts between offsets into a text and LSP positions, in the encoding that the client chose."""

from lsprotocol import types

from premsel.library.text import Lines, Span

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    def __init__(self, lines: Lines, encoding: str) -> None:
        self._lines = lines
        self._codec, self._unit = _CODECS[encoding]

    def offset(self, position: types.Position) -> int:
        span = self._lines.span(position.line)
        line = span.of(self._lines.text)
        if line.isascii():
            return span.start + min(position.character, len(line))
        encoded = line.encode(self._codec, "replace")[: position.character * self._unit]
        return span.start + len(encoded.decode(self._codec, "ignore"))

    def span(self, selected: types.Range) -> Span:
        return Span(self.offset(selected.start), self.offset(selected.end))

    def position(self, offset: int) -> types.Position:
        line, column = self._lines.position(offset)
        before = self._lines.text[offset - column : offset]
        return types.Position(line, len(before.encode(self._codec, "replace")) // self._unit)

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.start), self.position(span.end))
