"""Parses one TPTP phrase: an include, or an annotated fof, cnf or monomorphic tff formula.

Symbols come out without sorts. Those depend on the declarations in scope (see `typing.py`).
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple, NoReturn, TypeVar

from premsel.library.text import MAX_NESTING, Span
from premsel.logic.terms import (
    BOOL,
    FALSE,
    INDIVIDUAL,
    INT,
    REAL,
    TRUE,
    Application,
    Quantified,
    Symbol,
    Term,
    Variable,
    apply,
    for_all,
)

COMMENT = r"%[^\r\n]*|/\*.*?\*/"
QUOTED = r"""'(?:[^'\\\r\n]|\\.)*+'|"(?:[^"\\\r\n]|\\.)*+\""""
NUMBER = r"[+-]?[0-9]+(?:/[0-9]+|(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)"
LOWER_WORD = re.compile(r"[a-z][A-Za-z0-9_]*")
TOKEN = re.compile(
    rf"{COMMENT}|(\$*[A-Za-z]\w*|{NUMBER}|{QUOTED}|<=>|<~>|=>|<=|!=|~\||~&|!>|\?\*|:=|-->|\S)", re.S | re.A
)

ARITHMETIC = {
    "$sum": "+",
    "$difference": "-",
    "$uminus": "-",
    "$product": "*",
    "$quotient": "/",
    "$quotient_e": "div",
    "$remainder_e": "mod",
    "$less": "<",
    "$lesseq": "<=",
    "$greater": ">",
    "$greatereq": ">=",
    "$to_real": "to_real",
    "$to_int": "to_int",
    "$is_int": "is_int",
}
ASSUMED_ROLES = ("axiom", "hypothesis", "definition", "assumption", "corollary", "lemma", "theorem")
_ROLES = (*ASSUMED_ROLES, "conjecture", "negated_conjecture", "plain", "type", "unknown")

_BINARY: dict[str, Callable[[Term, Term], Term]] = {
    "<=>": lambda left, right: apply("<=>", left, right),
    "=>": lambda left, right: apply("=>", left, right),
    "<=": lambda left, right: apply("=>", right, left),
    "<~>": lambda left, right: apply("not", apply("<=>", left, right)),
    "~|": lambda left, right: apply("not", apply("or", left, right)),
    "~&": lambda left, right: apply("not", apply("and", left, right)),
}
_UNSUPPORTED = {
    "thf": "Higher-order formulas (thf)",
    "tcf": "Typed clauses (tcf)",
    "tpi": "Process instructions (tpi)",
    "!>": "Polymorphic types (!>)",
    "?*": "Polymorphic types (?*)",
    "$tType": "Type variables and type constructors ($tType)",
    "$o": "Boolean variables and arguments ($o)",
    "$rat": "Rational numbers ($rat)",
    "^": "Lambda terms (^)",
    "@": "Higher-order applications (@)",
    "-->": "Sequents (-->)",
    ":=": "Assignments (:=)",
    "{": "Non-classical connectives ({...})",
}

_Item = TypeVar("_Item")


class Unreadable(Exception):
    def __init__(self, span: Span, message: str) -> None:
        super().__init__(message)
        self.span = span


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
    name_span: Span
    formula_span: Span
    source_span: Span
    """Empty, at the formula's end, if it has no source."""


class _General(NamedTuple):
    """A term of an annotation. A list has the head `[`."""

    head: str
    arguments: list[_General]


def parse(source: str) -> Include | Declaration | Annotated:
    return _Parser(source).phrase()


def unquoted(token: str) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if token.startswith("'") else token


def quoted(name: str) -> str:
    if LOWER_WORD.fullmatch(name) or (name.isascii() and name.isdigit()):
        return name
    return "'" + re.sub(r"(['\\])", r"\\\1", name) + "'"


class _Parser:
    def __init__(self, source: str) -> None:
        self._source = source
        self._matches = [match for match in TOKEN.finditer(source) if match.lastindex]
        self._tokens = [match[1] for match in self._matches] + [""]
        self._next = 0
        self._depth = 0
        self._language = ""
        self._variables: dict[str, Variable] = {}

    def phrase(self) -> Include | Declaration | Annotated:
        self._language = self._expect("fof", "cnf", "tff", "include")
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
        role = self._expect(*_ROLES)
        self._expect(",")
        if role == "type":
            declaration = self._declaration()
            while self._take(","):
                self._general()
            return declaration
        first = self._next
        formula = self._formula()
        if self._language == "cnf":
            formula = for_all(list(self._variables.values()), formula)
        statement, formula_span = _tidy(self._tokens[first : self._next]), self._span(first, self._next)
        parents, source_span = None, Span(formula_span.end, formula_span.end)
        if self._take(","):
            first = self._next
            parents = _parents(self._general())
            source_span = self._span(first, self._next)
            if self._take(","):
                self._general()
        return Annotated(name, role, formula, statement, parents, name_span, formula_span, source_span)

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
            self._refuse(_UNSUPPORTED[BOOL])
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

    def _sort(self) -> str:
        sort = self._expect(self._peek()) if self._peek() in (INDIVIDUAL, INT, REAL) else self._name("a type")
        if self._peek() == "(":
            self._refuse("Type constructors")
        return sort

    def _formula(self) -> Term:
        left, operator = self._nested(self._unit), self._peek()
        if operator in ("&", "|"):
            operands = [left]
            while self._take(operator):
                operands.append(self._nested(self._unit))
            left = Application("and" if operator == "&" else "or", tuple(operands))
        elif operator in _BINARY:
            self._next += 1
            left = _BINARY[operator](left, self._nested(self._unit))
        if self._peek() in ("&", "|") or self._peek() in _BINARY:
            self._fail("brackets, for TPTP's connectives have no precedence")
        return left

    def _unit(self) -> Term:
        token = self._peek()
        if self._take("("):
            formula = self._formula()
            self._expect(")")
            return formula
        if self._take("~"):
            return apply("not", self._nested(self._unit))
        if token in ("!", "?") and self._language != "cnf":
            self._next += 1
            self._expect("[")
            variables, outer = self._list(self._variable, "]"), self._variables
            self._expect(":")
            bound = {variable.name: variable for variable in variables}
            self._variables = outer | bound
            body = self._nested(self._unit)
            self._variables = outer
            return Quantified(token == "!", tuple(bound.values()), body)
        if self._take("$true") or self._take("$false"):
            return TRUE if token == "$true" else FALSE
        left = self._term()
        if self._take("="):
            return apply("=", left, self._term())
        if self._take("!="):
            return apply("not", apply("=", left, self._term()))
        if isinstance(left, Variable):
            self._fail("`=` or `!=` after a variable")
        return left

    def _variable(self) -> Variable:
        if not "A" <= self._peek()[:1] <= "Z":
            self._fail("a variable")
        name = self._expect(self._peek())
        return Variable(name, self._sort() if self._language == "tff" and self._take(":") else INDIVIDUAL)

    def _term(self) -> Term:
        token = self._peek()
        if "A" <= token[:1] <= "Z":
            if token not in self._variables:
                if self._language != "cnf":
                    self._stop(f"The variable {token} is not quantified.")
                self._variables[token] = Variable(token, INDIVIDUAL)
            self._next += 1
            return self._variables[token]
        head: Symbol | str
        if token == "$distinct" or (token in ARITHMETIC and self._language == "tff"):
            head = self._expect(token)
        elif token.startswith("$"):
            self._refuse(f"Terms with {token} in {self._language}")
        elif token[-1:].isdigit() and re.fullmatch(NUMBER, token):
            if "/" in token and self._language == "tff":
                self._refuse(_UNSUPPORTED["$rat"])
            self._next += 1
            # Outside tff a numeral has no arithmetic meaning, and Mizar's exports use it as a constant.
            return Application(token if self._language == "tff" else Symbol(token, (), ""))
        elif len(token) > 1 and token[0] == '"':
            return Application(self._expect(token))
        else:
            head = Symbol(self._name("a term"), (), "")
        arguments = self._nested(lambda: self._list(self._term, ")")) if self._take("(") else ()
        return Application(head, tuple(arguments))

    def _general(self) -> _General:
        """Only the bracket structure is read, for annotations may hold any formula or data."""
        head, arguments = self._peek(), []
        if head in ("", ",", ")", "]"):
            self._fail("an annotation")
        while (token := self._peek()) not in ("", ",", ")", "]"):
            self._next += 1
            if token in ("(", "[") and not self._take(closer := ")" if token == "(" else "]"):
                arguments += self._nested(lambda: self._list(self._general, closer))
        return _General(head, arguments)

    def _name(self, wanted: str = "a name") -> str:
        token = self._peek()
        if not ("a" <= token[:1] <= "z" or (token[:1] == "'" and len(token) > 2) or token.isdigit()):
            self._fail(wanted)
        self._next += 1
        return unquoted(token)

    def _list(self, item: Callable[[], _Item], closer: str) -> list[_Item]:
        items = [item()]
        while self._expect(",", closer) == ",":
            items.append(item())
        return items

    def _nested(self, parse_inner: Callable[[], _Item]) -> _Item:
        self._depth += 1
        if self._depth > MAX_NESTING:
            self._stop(f"This is nested more deeply than the limit of {MAX_NESTING}.")
        inner = parse_inner()
        self._depth -= 1
        return inner

    def _peek(self) -> str:
        return self._tokens[self._next]

    def _take(self, token: str) -> bool:
        found = self._tokens[self._next] == token
        self._next += found
        return found

    def _expect(self, *tokens: str) -> str:
        token = self._peek()
        if token not in tokens:
            self._fail(" or ".join(f"`{wanted}`" for wanted in tokens))
        self._next += 1
        return token

    def _span(self, first: int, stop: int) -> Span:
        return Span(self._matches[first].start(), self._matches[stop - 1].end())

    def _fail(self, wanted: str) -> NoReturn:
        token = self._peek()
        if token in _UNSUPPORTED:
            self._refuse(_UNSUPPORTED[token])
        self._stop(f"Expected {wanted}, found {f'`{token[:40]}`' if token else 'the end of the formula'}.")

    def _refuse(self, construct: str) -> NoReturn:
        self._stop(f"{construct} are not supported: premsel reads fof, cnf and monomorphic tff.")

    def _stop(self, message: str) -> NoReturn:
        at = min(self._next, len(self._matches) - 1)
        raise Unreadable(self._span(at, at + 1) if at >= 0 else Span(0, len(self._source)), message)


_SPACED = {token: f" {token} " for token in (*_BINARY, "&", "|", "=", "!=")} | {",": ", ", ":": ": "}


def _tidy(tokens: list[str]) -> str:
    """One layout for a formula however it was written, so that its text can identify it."""
    return "".join([_SPACED.get(token, token) for token in tokens])


def _parents(source: _General) -> tuple[str, ...] | None:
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
