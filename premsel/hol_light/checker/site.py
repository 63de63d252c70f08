"""A goal's phrase, rewritten so that the checker runs just the part that matters."""

import re
from collections.abc import Iterator
from functools import cached_property

from premsel.errors import PremselError
from premsel.hol_light.checker.plan import skipping
from premsel.hol_light.editing import missing_end
from premsel.hol_light.reading.claims import HOLE
from premsel.hol_light.reading.lexer import GOAL_RESULT, NAME, TACTICALS, code_of
from premsel.hol_light.reading.syntax import Binding, atoms, bindings, prove_calls
from premsel.library.document import Goal
from premsel.library.text import Edit, Span, edited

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
        self._skips, self._unended = skipping(phrase, self._proof.start), missing_end(goal)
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
            edits = [Edit(self._proof, f"{self._unended} e({tactic});; ignore(top_thm());;")]
        else:
            outer = (binding for binding in bindings(self._code) if not binding.is_local)
            edits += [Edit(Span(at, at + len(name)), "_") for binding in outer for name, at in binding.names]
        if result := GOAL_RESULT.search(self._code):
            edits.append(Edit(Span(*result.span()), "();;"))
        edits += self._skips
        for hole in HOLE.finditer(self._code):
            if not any(edit.span.touches(hole.start()) for edit in edits):
                edits.append(Edit(Span(*hole.span()), "Premsel.pass"))
        text = edited(self._source, edits)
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
        parameters = re.findall(r"\bfun\b([^-]*)->", self._code[: self._proof.start])
        bound = {name for binding in self._local_bindings for name, _ in binding.names}
        return bound | set(re.findall(NAME, " ".join(parameters)))

    def local_phrases(self) -> Iterator[str]:
        """The bindings that the phrase makes before its goal, each as a phrase of its own."""
        end = 0
        for binding in self._local_bindings:
            if binding.value.start > end and binding.names:
                start, end = self._code.rfind("let", 0, binding.names[0][1]), binding.value.end
                skips = [edit for edit in self._skips if binding.value.touches(edit.span.start)]
                yield edited(self._source[:end], skips)[start:] + ";;"

    @property
    def is_whole_proof(self) -> bool:
        """Whether what reaches this place is the statement itself."""
        return not self._is_hole or (self._call is not None and self._call.script == self._proof)

    @property
    def has_one_script(self) -> bool:
        """Whether the proof is one tactic, and not a hole or a list of steps."""
        return not self._is_hole and self._call is not None and not self._call.takes_list

    @cached_property
    def _local_bindings(self) -> list[Binding]:
        return [
            found for found in bindings(self._code) if found.is_local and found.value.end <= self._proof.start
        ]

    @cached_property
    def _neighbours(self) -> tuple[str, str]:
        before = re.search(r"([\w']+|->|\S|)$", self._code[: self._proof.start].rstrip()[-40:])
        after = re.match(r"\s*([\w']+|\S|)", self._code[self._proof.end :])
        assert before and after
        return before[1], after[1]
