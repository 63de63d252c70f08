"""Schedules: which slices to run, in which order."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from premsel.provers.known import STRATEGIES


@dataclass(frozen=True)
class Slice:
    premises: int
    seconds: float
    prover: str = ""
    options: tuple[str, ...] = ()
    method: str = ""
    """Instead of a prover: a way of searching that the format provides."""
    encoding: str = ""
    ranker: str = ""
    """Empty for the ranker that the settings name."""

    def __str__(self) -> str:
        how = " ".join(filter(None, (self.prover or self.method, self.encoding)))
        return f"{how}, {self.premises} premises" if self.premises else how


@cache
def read_schedule(path: Path) -> tuple[Slice, ...]:
    strategies = tomllib.loads(STRATEGIES.read_text("utf-8"))

    def with_strategy(strategy: str | None = None, **fields: Any) -> Slice:
        chosen = strategies[strategy] if strategy else {}
        return Slice(prover=chosen.get("prover", ""), options=tuple(chosen.get("options", ())), **fields)

    return tuple(with_strategy(**entry) for entry in tomllib.loads(path.read_text("utf-8"))["slices"])
