"""The candidates for a goal, and the numbers that describe each to the network.

The shipped weights belong to exactly these signals. After a change here, train them again.
"""

from typing import NamedTuple

import numpy as np

from premsel.ranking.features import Floats, Ints
from premsel.ranking.query import Query, Weighting, best
from premsel.ranking.stack.matches import matches
from premsel.ranking.stack.votes import Votes

CANDIDATES = 1200


class Candidates(NamedTuple):
    positions: Ints
    signals: Floats
    """A row for each candidate."""
    likeness: Floats
    """For each candidate, from 0 to 1 for a twin of the goal."""
    rough: Floats
    """For every position, the score by which the candidates were chosen."""


def candidates(query: Query) -> Candidates:
    corpus, size, votes = query.corpus, len(query.corpus), Votes(query)
    idf = query.weights(Weighting.IDF)
    # How much of each fact the goal covers, judged by counts so that no row has to be read.
    padded_sizes = 2 + corpus.sizes.astype(np.float32)
    covered = query.overlap(np.sqrt(idf)) / padded_sizes
    covered /= covered.max() or 1
    fame = votes.popularity / (len(votes.proof_sizes) or 1)
    rough = (
        votes.tallies[:, 0] + 0.2 * votes.tallies[:, 7] + 0.3 * votes.tallies[:, 8] + 0.5 * votes.co_use[:, 0]
    )
    rough += 0.3 * np.maximum(votes.regression, 0) + 0.02 * votes.inherited + 0.3 * fame
    # Over a whole scope, a product is several times as fast as a power, and single precision as double.
    rough += 0.05 * (votes.closeness**2 * votes.closeness + covered**2 * covered)
    rough += 0.2 / np.arange(size + 10, 10, -1, dtype=np.float32) + 0.004 / padded_sizes
    positions = best(rough, CANDIDATES, corpus.visible)

    own_usage = corpus.usage(positions, own_use=False)
    own_proof_sizes, popularity = np.diff(own_usage.indptr), votes.popularity[positions]
    tallies, co_use, regression = (
        votes.tallies[positions],
        votes.co_use[positions],
        votes.regression[positions],
    )
    bayes, files_back = votes.bayes(positions), votes.files_back(positions)
    shares = [
        *tallies.T,
        *co_use.T,
        rough[positions],
        votes.inherited[positions],
        np.maximum(regression, 0),
        *(share / (fame[positions] + 1e-3) for share in (tallies[:, 0], co_use[:, 0])),
        own_usage @ votes.leading / (1 + own_proof_sizes),
    ]
    counts = [
        popularity,
        own_proof_sizes,
        np.arange(len(positions)),
        size - positions,
        corpus.sizes[positions],
        files_back,
    ]
    matched = query.inner_products(Weighting.IDF) / ((idf**2).sum() or 1)
    # What kind of library and goal this is, which decides how far the rest can be trusted.
    context = [
        corpus.ordered,
        np.log1p(size) / 8,
        votes.proved_share,
        np.log1p(votes.proof_sizes.sum() / (len(votes.proof_sizes) or 1)) / 3,
        matched.max(),
    ]
    columns = [
        *(np.log(share + 1e-4) / 4 + 1 for share in shares),
        *(np.log1p(count) / 3 for count in counts),
        np.clip(5 * regression, -1, 3),
        (bayes - bayes.max()) / (2 + 2 * np.count_nonzero(idf)),
        votes.closeness[positions],
        covered[positions],
        corpus.is_definition[positions],
        (files_back == 0) & (popularity == 0) & (own_proof_sizes == 0),
        *matches(query, positions, votes.leading[positions], popularity),
        *(np.full(len(positions), value) for value in context),
    ]
    likeness = np.sqrt(matched[positions] * votes.closeness[positions])
    return Candidates(positions, np.stack(columns, axis=1, dtype=np.float32), likeness, rough)
