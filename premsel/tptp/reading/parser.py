"""Parses one TPTP phrase: an include, or an annotated fof, cnf or monomorphic tff formula.

Symbols come out without sorts. Those depend on the declarations in scope (see `typing.py`).
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from premsel.library.text import Span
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
from premsel.tptp.reading.expansion import ITE, MOST_SUBTERMS, Macro, TooLarge, without_conditionals
from premsel.tptp.reading.tokens import NUMBER, UNSUPPORTED, Cursor, unquoted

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
    "$floor": "to_int",
    "$ceiling": "to_int",
}
ASSUMED_ROLES = ("axiom", "hypothesis", "definition", "assumption", "corollary", "lemma", "theorem")
_ROLES = (*ASSUMED_ROLES, "conjecture", "question", "negated_conjecture", "plain", "type", "unknown")

_BINARY: dict[str, Callable[[Term, Term], Term]] = {
    "<=>": lambda left, right: apply("<=>", left, right),
    "=>": lambda left, right: apply("=>", left, right),
    "<=": lambda left, right: apply("=>", right, left),
    "<~>": lambda left, right: apply("not", apply("<=>", left, right)),
    "~|": lambda left, right: apply("not", apply("or", left, right)),
    "~&": lambda left, right: apply("not", apply("and", left, right)),
}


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


class _General(NamedTuple):
    """A term of an annotation. A list has the head `[`."""

    head: str
    arguments: list[_General]


def parse(source: str) -> Include | Declaration | Annotated:
    return _Parser(source).phrase()


class _Parser(Cursor):
    def __init__(self, source: str) -> None:
        super().__init__(source)
        self._language = ""
        self._variables: dict[str, Variable] = {}
        self._macros: dict[tuple[str, int], Macro] = {}
        self._is_extended = "$let" in source or "$ite" in source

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
        try:
            formula = without_conditionals(self._formula()) if self._is_extended else self._formula()
        except TooLarge:
            self._stop(
                f"Expanding $let and $ite passes the limit of {MOST_SUBTERMS} subterms, or of nesting."
            )
        if self._language == "cnf":
            formula = for_all(list(self._variables.values()), formula)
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
        elif role == "plain":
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
        if token == "(" and self._tokens[self._next + 1] != "-":
            self._next += 1
            formula = self._formula()
            self._expect(")")
            return formula
        if self._take("~"):
            return apply("not", self._nested(self._unit))
        if token in ("!", "?") and self._language != "cnf":
            self._next += 1
            self._expect("[")
            bound, outer = dict(self._list(self._variable, "]")), self._variables
            self._expect(":")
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
        if isinstance(left, Variable) and not self._is_extended:
            self._fail("`=` or `!=` after a variable")
        return left

    def _variable(self) -> tuple[str, Variable]:
        if not "A" <= self._peek()[:1] <= "Z":
            self._fail("a variable")
        name = self._expect(self._peek())
        # A name of its own, so that putting in a local definition cannot capture it.
        unique = f"{name}_{self._next}" if self._is_extended else name
        return name, Variable(
            unique, self._sort() if self._language == "tff" and self._take(":") else INDIVIDUAL
        )

    def _let(self) -> Term:
        """Both `$let(f: type, f(X) := body, ...)` and the older `$let_tf(![X: type]: f(X) = body, ...)`."""
        is_old = self._expect(self._peek()) != "$let"
        self._expect("(")
        if not is_old:
            self._general()
            self._expect(",")
        outer = self._macros
        self._macros = outer | dict(
            self._list(self._definition, "]") if self._take("[") else [self._definition()]
        )
        self._expect(",")
        body, self._macros = self._formula(), outer
        self._expect(")")
        return body

    def _definition(self) -> tuple[tuple[str, int], Macro]:
        if self._take("!"):
            self._expect("[")
            self._list(self._variable, "]")
            self._expect(":")
        if self._peek() == "[" or self._tokens[self._next + 1 : self._next + 2] == [","]:
            self._refuse("Tuples")
        is_bracketed, name = self._take("("), self._name()
        parameters, outer = self._list(self._variable, ")") if self._take("(") else [], self._variables
        self._expect(":=", "=", "<=>")
        self._variables = outer | dict(parameters)
        body, self._variables = self._formula(), outer
        if is_bracketed:
            self._expect(")")
        return (name, len(parameters)), Macro(tuple(variable for _, variable in parameters), body)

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
        if self._language == "tff" and re.fullmatch(r"\$let(_[ft][ft])?", token):
            return self._nested(self._let)
        if self._language == "tff" and re.fullmatch(r"\$ite(_[ft])?", token):
            self._next += 1
            self._expect("(")
            if len(parts := self._nested(lambda: self._list(self._formula, ")"))) != 3:
                self._stop(f"{token} takes a condition and two alternatives.")
            return Application(ITE, tuple(parts))
        # Why3 writes a negative number as (- 1).
        if self._language == "tff" and self._tokens[self._next : self._next + 2] == ["(", "-"]:
            self._next += 2
            negated = apply("$uminus", self._nested(self._term))
            self._expect(")")
            return negated
        if token == "$distinct" or (token in ARITHMETIC and self._language == "tff"):
            head = self._expect(token)
        elif token.startswith("$"):
            self._refuse(f"Terms with {token} in {self._language}")
        elif token[-1:].isdigit() and re.fullmatch(NUMBER, token):
            if "/" in token and self._language == "tff":
                self._refuse(UNSUPPORTED["$rat"])
            self._next += 1
            # Outside tff a numeral has no arithmetic meaning, and Mizar's exports use it as a constant.
            return Application(token if self._language == "tff" else Symbol(token, (), ""))
        elif len(token) > 1 and token[0] == '"':
            return Application(self._expect(token))
        else:
            head = Symbol(self._name("a term"), (), "")
        arguments = self._nested(lambda: self._list(self._term, ")")) if self._take("(") else ()
        macro = (
            self._macros.get((head.name, len(arguments)))
            if self._macros and isinstance(head, Symbol)
            else None
        )
        return macro.at(tuple(arguments)) if macro else Application(head, tuple(arguments))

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
