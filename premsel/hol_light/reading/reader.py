"""Reads the facts and goals of each phrase."""

import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from premsel.hol_light.reading import lexer
from premsel.hol_light.reading.directives import directive
from premsel.hol_light.reading.quotations import conjuncts, statement_features, tidy
from premsel.hol_light.reading.rules import DEFINES, makes_theorems
from premsel.hol_light.reading.syntax import Binding, ProveCall, bindings, prove_calls
from premsel.library.facts import Claim, Diagnostic, Fact, Phrase, Trait
from premsel.library.text import MAX_NESTING, Span

HOLE = re.compile(r"CHEAT_TAC(?<![\w'.]CHEAT_TAC)(?![\w'])")
QUALIFIED_NAME = re.compile(rf"{lexer.NAME}(?:\.{lexer.NAME})*")
QUOTATION = re.compile(r"`+")

_RUNS_LATER_OR_MAYBE = re.compile(r"\b(?:fun|function|try|can|if|match|lazy)\b")
_STATES_ITS_QUOTATION = re.compile(
    r"""(?:time\s+)?(?:new_definition|new_basic_definition|define|new_axiom|new_recursive_definition\s+\w+
        |I?TAUT|(?:MESON|METIS)\s*\[[^\]]*\]|\w+_(?:ARITH|RING|FIELD)|(?:ARITH|SET|NUMBER|INTEGER)_RULE)
        [\s(]*`+[\s)]*""",
    re.X,
)
_JUST_PROVES = re.compile(r"(?:time\s+)?|\(\s*(?:CONJ_PAIR|CONJUNCTS)\s+o\s+(?:time\s+)?")
_NEVER_A_FACT = re.compile(r"\w*_TAC|THENL?|REPEAT")


def scan(text: str, offset: int) -> Iterator[tuple[int, int, Phrase]]:
    for lexed in lexer.phrases(text, offset):
        source = text[lexed.start : lexed.end]
        if too_deep := _too_deep(source):
            phrase = Phrase(diagnostics=(too_deep,))
        else:
            phrase = _read(source, lexed.code)
        if lexed.problem:
            phrase = phrase._replace(diagnostics=(lexed.problem,), unterminated=True)
        yield lexed.start, lexed.end, phrase


@lru_cache(64)
def claims(source: str) -> list[Claim]:
    """Each `prove` call and `g` goal, then each hole."""
    code = lexer.code_of(source)
    if _too_deep(source):
        return []
    bound, found = bindings(code), list[Claim]()
    if opening := lexer.GOAL_START.match(code):
        found.append(_interactive_claim(source, code, opening.end()))
    for call in prove_calls(code):
        found.append(_theorem_claim(source, code, call, bound))
    theorems = list(found)
    for hole in HOLE.finditer(code):
        span = Span(*hole.span())
        around = [claim for claim in theorems if claim.proof.touches(span.start)]
        if around or re.match(r"e\b", code):
            outer = around[-1] if around else Claim((), "", b"", (), span, span, True)
            found.append(outer._replace(heading=(span,), extent=span, proof=span, is_open=True, is_hole=True))
    return found


def _read(source: str, code: str) -> Phrase:
    if not code.startswith("let") and (found := directive(source, code)) is not None:
        return Phrase(directive=found)
    bound, calls = bindings(code), list(prove_calls(code))
    facts: list[Fact] = []
    offsets: list[int] = []
    for binding in bound:
        if not binding.is_local:
            facts += _facts(source, code, binding, calls)
            offsets += [offset for _, offset in binding.names]
    unclosed = [call for call in calls if not call.is_closed]
    is_open = (
        "CHEAT_TAC" in code
        or bool(lexer.GOAL_START.match(code))
        or any(call.script.start == call.script.end for call in calls)
    )
    return Phrase(
        tuple(facts),
        tuple(offsets),
        is_open,
        tuple(
            Diagnostic(call.keyword, "The bracket after this `prove` is never closed.") for call in unclosed
        ),
        detail=_skippable(code, bound, calls),
    )


def _facts(source: str, code: str, binding: Binding, calls: list[ProveCall]) -> list[Fact]:
    names, result = [name for name, _ in binding.names], binding.result.of(code)
    call = _own_call(code, binding, calls)
    if binding.is_function or not names or not (call or makes_theorems(names, result)):
        text = tidy(binding.value.of(source)[:200])
        return [Fact(name, text, b"", (), int(Trait.OTHER_VALUE | Trait.UNSTATED)) for name in names]
    value = binding.value.of(code)
    mentioned = dict.fromkeys(QUALIFIED_NAME.findall(value))
    cited = tuple(sys.intern(name) for name in mentioned if not _NEVER_A_FACT.fullmatch(name))
    traits = Trait.NONE
    if "CHEAT_TAC" in mentioned or "mk_thm" in mentioned or (call and not call.script.of(code)):
        traits |= Trait.UNFINISHED
    if not call and DEFINES.search(result):
        traits |= Trait.DEFINITION
    stating = call.statement if call else binding.result
    quoted = " ".join(tidy(source[slice(*match.span())]) for match in QUOTATION.finditer(code, *stating))
    is_stated = QUOTATION.fullmatch(stating.of(code)) if call else _STATES_ITS_QUOTATION.fullmatch(result)
    if is_stated and (statements := conjuncts(quoted, len(names)) if len(names) > 1 else [quoted]):
        return [
            Fact(name, statement, statement_features([name], statement), cited, int(traits))
            for name, statement in zip(names, statements, strict=True)
        ]
    text = " ".join(stating.of(source).split())
    hints = quoted or text
    return [
        Fact(name, text, statement_features([name], hints), cited, int(traits | Trait.UNSTATED))
        for name in names
    ]


def _own_call(code: str, binding: Binding, calls: list[ProveCall]) -> ProveCall | None:
    """The call whose theorem, whole or in parts, is the binding's value."""
    start, end = binding.result
    for call in calls:
        if start <= call.keyword.start < end:
            return call if _JUST_PROVES.fullmatch(code, start, call.keyword.start) else None
    return None


def _skippable(code: str, bound: list[Binding], calls: list[ProveCall]) -> tuple[int, ...]:
    """The spans of keyword and script, flattened, of each proof that loading may take on trust.

    A proof inside a function or a `try` is not one: it may never run, or be meant to fail.
    """
    spans: list[int] = []
    outside, position = "", 0
    for call in calls:
        if call.keyword.start >= position and call.is_closed:
            outside += code[position : call.keyword.start]
            in_function = any(
                entry.is_function and entry.value.touches(call.keyword.start) for entry in bound
            )
            if not in_function and not _RUNS_LATER_OR_MAYBE.search(outside):
                spans += (*call.keyword, *call.script)
            position = call.script.end
    return tuple(spans)


def _theorem_claim(source: str, code: str, call: ProveCall, bound: list[Binding]) -> Claim:
    holders = [binding for binding in bound if binding.result.touches(call.keyword.start)]
    named = holders[-1].names if holders else []
    names = tuple(name for name, _ in named)
    statement = tidy(call.statement.of(source))
    heading = (
        *(Span(offset, offset + len(name)) for name, offset in named),
        Span(call.keyword.start, call.statement.end),
    )
    is_whole_phrase = (
        bool(holders) and sum(not binding.is_local for binding in bound) == 1 and not holders[-1].is_local
    )
    extent = Span(0, len(source)) if is_whole_phrase else Span(heading[0].start, call.script.end)
    is_open = not call.script.of(code)
    return Claim(
        names, statement, statement_features(names, statement), heading, extent, call.script, is_open
    )


def _interactive_claim(source: str, code: str, quotation_start: int) -> Claim:
    quotation_end = len(code) - len(code[quotation_start:].lstrip("`"))
    statement = tidy(source[quotation_start:quotation_end])
    steps = code.find(";;", quotation_end)
    proof = Span(len(code) if steps < 0 else steps + 2, len(code))
    heading = (Span(0, quotation_end),)
    return Claim(
        (),
        statement,
        statement_features((), statement),
        heading,
        Span(0, len(code)),
        proof,
        not proof.of(code),
    )


def _too_deep(source: str) -> Diagnostic | None:
    if source.count("(") + source.count("[") > MAX_NESTING:
        depths = accumulate(1 if bracket in "([" else -1 for bracket in re.findall(r"[()\[\]]", source))
        if max(depths) > MAX_NESTING:
            return Diagnostic(Span(0, 1), f"This is nested more deeply than the limit of {MAX_NESTING}.")
    return None
