"""Tactics as templates with lists of theorems."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from premsel.library.scope import Premise


class Theorem(NamedTuple):
    """An item of a tactic's list."""

    text: str
    premises: tuple[Premise, ...]

    @staticmethod
    def named(premise: Premise) -> Theorem:
        return Theorem(premise.name, (premise,))

    def through(self, rule: str, *helpers: Theorem) -> Theorem:
        used = (premise for theorem in (self, *helpers) for premise in theorem.premises)
        return Theorem(f"{rule}{f'[{listed(helpers)}]' if helpers else ''} {self.text}", tuple(used))


class Step(NamedTuple):
    name: str
    theorems: tuple[Theorem, ...] | None = None
    """None for a tactic that takes no list."""
    premises: tuple[Premise, ...] = ()
    """Those that `name` itself mentions."""

    @property
    def text(self) -> str:
        return self.name if self.theorems is None else f"{self.name}[{listed(self.theorems)}]"


class Tactic(tuple[Step, ...]):
    """Steps joined by THEN."""

    @staticmethod
    def of(*steps: Step | str | None) -> Tactic:
        return Tactic(Step(step) if isinstance(step, str) else step for step in steps if step)

    @property
    def text(self) -> str:
        return " THEN ".join(step.text for step in self)

    @property
    def premises(self) -> tuple[Premise, ...]:
        listed = (premise for step in self for theorem in step.theorems or () for premise in theorem.premises)
        return tuple(dict.fromkeys([*(premise for step in self for premise in step.premises), *listed]))


def listed(theorems: Iterable[Theorem]) -> str:
    return "; ".join(theorem.text for theorem in theorems)


def using(name: str, *lists: Iterable[Theorem]) -> Step:
    return Step(name, tuple(dict.fromkeys(theorem for theorems in lists for theorem in theorems)))
