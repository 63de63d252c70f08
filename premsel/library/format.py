"""All that the rest of premsel knows about a kind of library."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from premsel.budget import Budget
from premsel.library.document import Document, Goal
from premsel.library.facts import Claim, Description, Fact, Phrase
from premsel.library.scope import Layout, Premise, Scope
from premsel.library.text import Edit, Span
from premsel.ranking.query import Query

if TYPE_CHECKING:
    from premsel.logic.problem import Problem
    from premsel.provers.instances import Usage

Failures = Mapping[Document, Mapping[int, str]]
"""For each document that was loaded, the message of each phrase that failed."""

Tracker = Callable[[str, int, int], None]
"""Told what is being done, and how many of how many are."""

Opener = Callable[[Path], Document]
"""Gives the current version of a file, or raises PremselError."""


class Finding(NamedTuple):
    """One line of `premsel doctor`."""

    subject: str
    found: str | None
    fix: str = ""
    """The command or step that provides what is missing."""


class Subgoal(NamedTuple):
    text: str
    features: bytes
    hints: tuple[Premise, ...] = ()
    """Premises that every slice should get."""


class Proof(NamedTuple):
    """A checked proof of one subgoal or of the whole goal."""

    text: str
    premises: tuple[Premise, ...]
    replay_seconds: float = 0.0
    alternatives: tuple[str, ...] = ()


class Inference(NamedTuple):
    """A prover's claim that a subgoal follows from these premises alone."""

    premises: tuple[Premise, ...]
    encoding: str
    usage: Callable[[Problem, Budget], Usage | None]
    """Proves a problem, and says which axioms the proof uses at which terms."""


class Refutation(NamedTuple):
    """A checked counterexample."""

    message: str


Method = Callable[[float, Budget], Proof | Refutation | None]
"""A format's own way of searching.

Each call goes on for so many seconds; tidying a success may take longer.
"""


class Aide(Protocol):
    """What the hammer does for a method, at a subgoal or at any goal that the method derives from it."""

    def premises(self, features: bytes) -> list[Premise]: ...

    def query(self, features: bytes) -> Query: ...

    def allows(self, premise: Premise) -> bool: ...

    def prove(self, subgoal: int, features: bytes, effort: int, budget: Budget) -> Proof | None:
        """Runs one prover slice. Each step of `effort`, from 0, takes about three times as long."""


def ignore(*_arguments: object) -> None:
    pass


@dataclass(frozen=True)
class Loading:
    """How a format reports back while it makes a goal ready."""

    budget: Budget = field(default_factory=Budget)
    progress: Callable[[str, float], None] = ignore
    """Told what is being loaded, and what share of the whole is done."""
    failed: Callable[[Failures], None] = ignore
    describe: Callable[[Mapping[Premise, Description]], None] = ignore


class Attempt(Protocol):
    """One goal, ready to be proved. Its methods may be called from several threads."""

    trusts_provers: bool
    """Whether a prover's word is the proof. Then it must be confirmed, and the premises consistent."""
    seconds_to_conclude: float
    """The time to keep back for `conclude`."""
    complete: bool
    """Whether a model of a problem with every premise refutes the goal."""

    def subgoals(self, scope: Scope, budget: Budget) -> Sequence[Subgoal]:
        """What has to be proved. It is called once, first."""

    def problem(self, subgoal: int, premises: Sequence[Premise], encoding: str, budget: Budget) -> Problem:
        """A problem whose axioms are labelled with the positions of `premises`."""

    def replay(self, subgoal: int, inference: Inference, budget: Budget) -> Proof | None: ...

    def method(self, subgoal: int, name: str, aide: Aide) -> Method: ...

    def conclude(self, proofs: Sequence[Proof], budget: Budget) -> Proof | None:
        """One checked text for the goal, from a proof of each subgoal."""

    def partial(self, proofs: Sequence[Proof], budget: Budget) -> Proof | None:
        """A text that runs but leaves holes, given the proofs of the subgoals before the one that failed."""

    def close(self) -> None: ...


class Format(Protocol):
    name: str
    language: str
    """For code blocks."""
    suffixes: tuple[str, ...]
    schedule: Path
    has_scripts: bool
    """Whether a proof has steps, of which a repair could keep some."""

    def scan(self, text: str, offset: int) -> Iterator[tuple[int, int, Phrase]]: ...

    def claims(self, source: str) -> Sequence[Claim]:
        """The goals in the text of one phrase."""

    def locate(self, name: str) -> Path | None:
        """The file that a relative path means if it is not in the current folder."""

    def layout(self, document: Document, phrase: int, opener: Opener) -> Layout:
        """The scope of a phrase; `len(document.phrases)` stands for the end of the file."""

    def solved(self, document: Document, *, assume_solved: bool) -> Iterator[tuple[Fact, tuple[str, ...]]]:
        """The proofs that a document holds of facts that other documents may state."""

    def name_at(self, source: str, offset: int) -> tuple[Span, str] | None:
        """The name under an offset into a phrase, if it could be a fact's."""

    def premise_slot(self, source: str, offset: int) -> Span | None:
        """The word to complete, if a premise's name may be written at an offset into a phrase."""

    def compare(self, fact: str, goal: str) -> str | None:
        """A few words to mark a fact with, if its statement is the goal's or more general."""

    def spell(self, name: str) -> str:
        """A premise's name as source text."""

    def phrase_stating(self, statement: str, document: Document) -> str:
        """Source text whose one goal is `statement`, or PremselError if it would be anything more."""

    def attempt(self, goal: Goal, scope: Scope, loading: Loading, *, repair: bool = False) -> Attempt:
        """Load what proving the goal needs. Only this may run code from the library.

        With `repair` the subgoals are those that the goal's own proof fails to close.
        """

    def edit(self, goal: Goal, proof: str) -> Edit:
        """The edit to the goal's document that records a proof."""

    def doctor(self, folder: Path) -> list[Finding]:
        """What the files in `folder` need, and whether it is there. Nothing is run."""

    def activity(self) -> str | None:
        """What it keeps running in the background, if anything."""
