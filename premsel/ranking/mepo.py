"""MePo: iterated relevance by shared symbols. It needs no known proofs.

A fact's mark is m / (m + i), where i counts its irrelevant symbols and m sums 1 + 2 / log(1 + df)
over its relevant ones, so that rare symbols weigh more. At first the goal's symbols are relevant.
Each round takes the facts whose mark reaches the pass mark, makes their symbols relevant, and moves
the pass mark 1 / CONVERGENCE of the way to 1. Facts rank by round and then by mark.
"""

import numpy as np

from premsel.ranking.features import Floats
from premsel.ranking.query import Query
from premsel.ranking.vectors import symbol_vectors

PASS_MARK = 0.85
CONVERGENCE = 2.4
ROUNDS = 6


def mepo(query: Query) -> Floats:
    facts, goal, _ = symbol_vectors(query)
    rarity, lengths = 1 + 2 / np.log1p(facts.sum(axis=0).astype(np.float64)), np.diff(facts.indptr)
    scores, is_left = np.zeros(len(query.corpus)), np.ones(len(query.corpus), np.bool_)
    is_relevant, pass_mark = goal > 0, PASS_MARK
    for rounds_left in range(ROUNDS, -1, -1):
        worth = facts @ (rarity * is_relevant)
        marks = worth / np.maximum(worth + lengths - facts @ is_relevant.astype(np.float64), 1)
        # The last round takes all that are left.
        is_taken = is_left & (marks >= pass_mark) if rounds_left else is_left
        scores[is_taken] = 2 * rounds_left + marks[is_taken]
        is_left = is_left & ~is_taken
        is_relevant |= facts.T @ is_taken.astype(np.float32) > 0
        pass_mark += (1 - pass_mark) / CONVERGENCE
    return scores
