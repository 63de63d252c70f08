"""Runs rankers over cases."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import replace

from premsel.errors import PremselError
from premsel.evaluation.cases import Case
from premsel.evaluation.metrics import Measures, ranks_of
from premsel.ranking.query import Query, Ranker


def evaluate(cases: Iterable[Case], rankers: Mapping[str, Ranker]) -> dict[str, Measures]:
    results = {name: Measures() for name in rankers}
    for case in cases:
        posed, used = case.posed()
        for name, ranker in rankers.items() if len(used) else ():
            started = time.perf_counter()
            # A query of its own, so that no ranker's time is lowered by another's work.
            scores = ranker(Query(replace(posed.corpus), posed.features))
            results[name].seconds += time.perf_counter() - started
            results[name].ranks.append(ranks_of(used, scores, posed.corpus.visible))
            results[name].sizes.append(int(posed.corpus.visible.sum()))
    if not any(measures.ranks for measures in results.values()):
        raise PremselError("None of these goals has a known proof to compare with. Give some with --deps.")
    return results
