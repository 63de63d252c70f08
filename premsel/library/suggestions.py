"""Ranked premises as users see them."""

from typing import NamedTuple

import numpy as np

from premsel.library.facts import Trait
from premsel.library.library import Library
from premsel.library.scope import Premise, Scope
from premsel.ranking.features import unpack
from premsel.ranking.knn import witnesses
from premsel.ranking.query import Query, Ranker, best


class Suggestion(NamedTuple):
    premise: Premise
    score: float
    statement: str
    used_by: Premise | None
    """The most similar fact whose proof uses it."""

    @property
    def reason(self) -> str:
        return f"used by {self.used_by.name}" if self.used_by else "similar statement"

    def summary(self) -> dict[str, object]:
        """The fields that programs are given."""
        return {
            "name": self.premise.name,
            "score": round(self.score, 6),
            "file": str(self.premise.document.path),
            "line": self.premise.line,
            "statement": self.statement,
            "reason": self.reason,
        }


def suggestions(
    library: Library, scope: Scope, features: bytes, ranker: Ranker, count: int
) -> list[Suggestion]:
    query = Query(scope.corpus, unpack(features))
    scores = ranker(query)
    positions = best(scores, count, scope.corpus.visible & np.isfinite(scores))
    return [
        Suggestion(
            premise := scope.premise(position),
            float(scores[position]),
            statement_of(library, premise),
            None if user is None else scope.premise(user),
        )
        for position, user in zip(positions, witnesses(query, positions), strict=True)
    ]


def statement_of(library: Library, premise: Premise) -> str:
    """As its author wrote it or, for a fact made by a rule, as a checker printed it."""
    fact = premise.fact
    described = fact.traits & Trait.UNSTATED and library.description(premise.document.path, fact.identity)
    return (described and described.statement) or fact.statement
