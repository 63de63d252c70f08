"""Parses one TPTP phrase: an include, a declaration, or a formula with its name, role and source."""

from __future__ import annotations

from typing import NamedTuple

from premsel.library.text import Span
from premsel.logic.terms import (
    BOOL,
    Symbol,
    Term,
)
from premsel.tptp.reading.formulas import BINARY, FormulaParser
from premsel.tptp.reading.tokens import UNSUPPORTED, General, unquoted

ASSUMED_ROLES = ("axiom", "hypothesis", "definition", "assumption", "corollary", "lemma", "theorem")
_ROLES = (*ASSUMED_ROLES, "conjecture", "question", "negated_conjecture", "plain", "type", "unknown")


class Include(NamedTuple):
    file: str
    names: frozenset[str] | None


class Declaration(NamedTuple):
    symbol: Symbol


class Annotated(NamedTuple):
    name: str
    role: str
    formula: Term
    statement: str
    parents: tuple[str, ...] | None
    """None if no inference is recorded."""
    origin: str | None
    """Its name in the file that it was taken from."""
    name_span: Span
    formula_span: Span
    source_span: Span
    """Empty, at the formula's end, if it has no source."""


def parse(source: str) -> Include | Declaration | Annotated:
    return _Parser(source).phrase()


class _Parser(FormulaParser):
    def phrase(self) -> Include | Declaration | Annotated:
        self._language = self._expect("fof", "cnf", "tff", "tcf", "include").replace("tcf", "tff")
        self._expect("(")
        result = self._include() if self._language == "include" else self._annotated()
        self._expect(")")
        self._expect(".")
        return result

    def _include(self) -> Include:
        if not self._peek().startswith("'"):
            self._fail("a file name in single quotes")
        file, names = self._name(), None
        if self._take(",") and not self._take("*"):
            self._expect("[")
            names = frozenset(() if self._take("]") else self._list(self._name, "]"))
        return Include(file, names)

    def _annotated(self) -> Declaration | Annotated:
        name, name_span = self._name(), self._span(self._next - 1, self._next)
        self._expect(",")
        if self._peek() not in _ROLES:
            self._fail("a role such as axiom or conjecture")
        role = self._expect(*_ROLES).replace("question", "conjecture")
        if self._take("-"):
            # A subrole, as in `axiom-local`, changes nothing in classical logic.
            self._general()
        self._expect(",")
        if role == "type":
            declaration = self._declaration()
            while self._take(","):
                self._general()
            return declaration
        first = self._next
        formula = self._whole_formula()
        statement, formula_span = _tidy(self._tokens[first : self._next]), self._span(first, self._next)
        origin, parents, source_span = None, None, Span(formula_span.end, formula_span.end)
        if self._take(","):
            first = self._next
            parents = _parents(source := self._general())
            if source.head == "file" and len(source.arguments) == 2:
                origin = unquoted(source.arguments[1].head)
            source_span = self._span(first, self._next)
            if self._take(","):
                self._general()
        elif role == "plain" and self._tokens[0] in ("cnf", "tcf"):
            # It is no step of a derivation. E gives this role to the clauses that it makes of axioms.
            role = "axiom"
        return Annotated(
            name, role, formula, statement, parents, origin, name_span, formula_span, source_span
        )

    def _declaration(self) -> Declaration:
        if self._take("("):
            declaration = self._nested(self._declaration)
            self._expect(")")
            return declaration
        name = self._name()
        self._expect(":")
        if self._peek() == "$tType" and self._tokens[self._next + 1] not in (">", "*"):
            return Declaration(Symbol(name, (), self._expect("$tType")))
        *arguments, result = self._signature()
        if BOOL in arguments:
            self._refuse(UNSUPPORTED[BOOL])
        return Declaration(Symbol(name, tuple(arguments), result))

    def _signature(self) -> list[str]:
        sorts: list[str] = []
        while not sorts or self._take("*") or self._take(">"):
            if self._take("("):
                sorts += self._nested(self._signature)
                self._expect(")")
            else:
                sorts.append(BOOL if self._take(BOOL) else self._sort())
        return sorts


_SPACED = {token: f" {token} " for token in (*BINARY, "&", "|", "=", "!=")} | {",": ", ", ":": ": "}


def _tidy(tokens: list[str]) -> str:
    """One layout for a formula however it was written, so that its text can identify it."""
    return "".join([_SPACED.get(token, token) for token in tokens])


def _parents(source: General) -> tuple[str, ...] | None:
    if source.head == "[":
        return next((found for found in map(_parents, source.arguments) if found is not None), None)
    if source.head != "inference" or len(source.arguments) != 3:
        return None
    names: list[str] = []
    for parent in source.arguments[2].arguments:
        if parent.head not in ("file", "theory", "introduced", "creator"):
            nested = _parents(parent)
            names += (unquoted(parent.head),) if nested is None else nested
    return tuple(dict.fromkeys(names))
