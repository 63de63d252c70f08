"""A goal's phrase, rewritten so that the checker runs just the part that matters."""

import re
from functools import cached_property

from premsel.errors import PremselError
from premsel.hol_light.reading.claims import HOLE
from premsel.hol_light.reading.lexer import GOAL_RESULT, NAME, TACTICALS, code_of
from premsel.hol_light.reading.syntax import atoms, bindings, prove_calls
from premsel.library.document import Goal
from premsel.library.text import Edit, Span

FINISHED = "Premsel.Finished"
"""The exception that ends the phrase once the goal's own `prove` has returned."""

_OPENERS = {"(", "[", ";", ",", "->", "=", "in", ""}
_CLOSERS = {")", "]", ";", ",", "in", ""}


class Site:
    def __init__(self, goal: Goal) -> None:
        phrase = goal.document.phrases[goal.phrase]
        for span, message in phrase.diagnostics[:1]:
            raise PremselError(f"{goal.document.place(goal.absolute(span).start)}: {message}")
        self._source, self._code, self._proof = goal.source, code_of(goal.source), goal.claim.proof
        self._skippable = phrase.detail if isinstance(phrase.detail, tuple) else ()
        self._is_hole = goal.claim.is_hole
        around = [call for call in prove_calls(self._code) if call.script.touches(self._proof.start)]
        self._call = around[-1] if around else None

    def phrase(self, tactic: str) -> str:
        """The phrase with `tactic` as the proof. It binds nothing, so no proof can use its own goal."""
        edits = [Edit(self._proof, tactic)]
        if self._call:
            keyword = self._call.keyword
            edits.append(Edit(keyword, f"(Premsel.last {keyword.of(self._source)})"))
        elif not self._is_hole:
            ending = "" if self._source[: self._proof.start].endswith(";;") else ";;"
            edits = [Edit(self._proof, f"{ending} e({tactic});; ignore(top_thm());;")]
        if result := GOAL_RESULT.search(self._code):
            edits.append(Edit(Span(*result.span()), "();;"))
        for at in range(0, len(self._skippable), 4):
            keyword, script = Span(*self._skippable[at : at + 2]), Span(*self._skippable[at + 2 : at + 4])
            if not script.touches(self._proof.start):
                edits += [Edit(keyword, "Premsel.assume"), Edit(script, "()")]
        for hole in HOLE.finditer(self._code):
            if not any(edit.span.touches(hole.start()) for edit in edits):
                edits.append(Edit(Span(*hole.span()), "Premsel.pass"))
        text = self._source
        for edit in sorted(edits, reverse=True):
            text = edit.applied(text)
        return text if text.endswith(";;") else text + "\n;;"

    def fitted(self, tactic: str) -> str:
        """`tactic` with the brackets that its place needs."""
        if not self._is_hole:
            return f"[{tactic}]" if self._call and self._call.takes_list else tactic
        before, after = self._neighbours
        parts = atoms(code_of(tactic))
        joints = {part for part in parts if part in TACTICALS}
        is_operand = before in _OPENERS or before in TACTICALS
        # All tacticals have one precedence and group to the left, and THEN is associative.
        regroups = joints and before not in _OPENERS and (before != "THEN" or joints != {"THEN"})
        is_bare = len(parts) == 1 or (
            is_operand and not regroups and (after in _CLOSERS or after in TACTICALS)
        )
        return tactic if is_bare else f"({tactic})"

    @property
    def follows_then(self) -> bool:
        """Whether `ALL_TAC THENL [...]` in this place would give each subgoal its own tactic."""
        return self._is_hole and self._neighbours[0] == "THEN"

    def local_names(self) -> set[str]:
        """The names that may mean something else here than they do before the phrase."""
        before = self._code[: self._proof.start]
        bound = (
            binding
            for binding in bindings(self._code)
            if binding.is_local and binding.value.end <= len(before)
        )
        parameters = re.findall(r"\bfun\b([^-]*)->", before)
        return {name for binding in bound for name, _ in binding.names} | set(
            re.findall(NAME, " ".join(parameters))
        )

    @cached_property
    def _neighbours(self) -> tuple[str, str]:
        before = re.search(r"([\w']+|->|\S|)$", self._code[: self._proof.start].rstrip()[-40:])
        after = re.match(r"\s*([\w']+|\S|)", self._code[self._proof.end :])
        assert before and after
        return before[1], after[1]
