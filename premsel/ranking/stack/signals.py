"""The candidates for a goal, and the numbers that describe each to the network.

Beyond one pass over the index, the work here is bounded: only the nearest and the latest proofs are
consulted, and only the candidates' features are read.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from premsel.ranking.features import HASH_BITS, Floats, Ints, Kind
from premsel.ranking.knn import NearestNeighbours
from premsel.ranking.naive_bayes import log_posterior
from premsel.ranking.query import Query, Weighting, best
from premsel.ranking.vectors import unit_vectors

CANDIDATES = 1000
_NEAREST, _LATEST, _REGRESSED = 512, 768, 128
_LEADERS = 48


class Candidates(NamedTuple):
    positions: Ints
    signals: Floats
    """A row for each candidate."""
    rough: Floats
    """For every position, the score by which the candidates were chosen."""


def candidates(query: Query) -> Candidates:
    corpus, size = query.corpus, len(query.corpus)
    idf = query.weights(Weighting.IDF)
    closeness = NearestNeighbours().closeness(query)
    closeness /= closeness.max() or 1
    nearest = best(closeness, _NEAREST, closeness > 0)
    is_consulted = np.arange(size) >= size - _LATEST
    is_consulted[nearest] = False
    consulted = np.concatenate((nearest, np.flatnonzero(is_consulted)))
    usage = corpus.usage(consulted, own_use=0)
    used_by, proof_sizes = usage.T, np.diff(usage.indptr)

    ages, ranks, likeness = size - consulted, np.arange(len(consulted)), closeness[consulted]
    voters = np.stack(
        [
            *(likeness**2.5 * (ranks < k) for k in (_NEAREST, 32, 6)),
            likeness**6,
            likeness**2.5 / np.sqrt(1 + proof_sizes),
            likeness**2 / np.sqrt(ages),
            *(np.exp(-ages / span) for span in (4, 30, 250)),
            np.ones(len(consulted)),
        ],
        axis=1,
        dtype=np.float32,
    )
    voters *= (proof_sizes > 0)[:, None]
    votes = used_by @ (voters / np.maximum(voters.sum(axis=0), 1e-9))
    regression = _regression(query, nearest[proof_sizes[: len(nearest)] > 0][:_REGRESSED], consulted, usage)

    # How much of each fact the goal covers, judged by counts so that no row has to be read.
    covered = query.overlap(np.sqrt(idf)) / (2 + corpus.sizes)
    covered /= covered.max() or 1
    rough = votes[:, 0] + 0.2 * votes[:, 7] + 0.3 * votes[:, 8] + 0.05 * (closeness**3 + covered**3)
    rough += 0.3 / (size - np.arange(size) + 10) + 0.3 * np.maximum(regression, 0)
    positions = best(rough, CANDIDATES, corpus.visible)

    leading = np.zeros(size, np.float32)
    leaders = positions[:_LEADERS]
    leading[leaders] = (
        np.clip(0.5 * (votes[leaders, 1] + regression[leaders]), 0, 1) + 0.1 * closeness[leaders] ** 2
    )
    popularity = used_by @ np.ones(len(consulted), np.float32)
    akin = usage @ (leading / np.sqrt(1 + popularity)) / np.sqrt(1 + proof_sizes)
    co_use = used_by @ (akin**2 / ((akin**2).sum() or 1))
    inherited = corpus.usage(leaders, own_use=0).T @ leading[leaders]
    own_usage = corpus.usage(positions, own_use=0)
    bayes = log_posterior(csr_array(used_by)[positions], query.shared(consulted), idf)

    columns = [
        *_log(votes[positions]).T,
        *(_log(values[positions]) for values in (rough, co_use, inherited, np.maximum(regression, 0))),
        *(_log(values[positions] / (votes[positions, 9] + 1e-3)) for values in (votes[:, 0], co_use)),
        np.clip(5 * regression[positions], -1, 3),
        _log(own_usage @ leading / (1 + np.diff(own_usage.indptr))),
        (bayes - bayes.max(initial=-1e9)) / (2 + 2 * np.count_nonzero(idf)),
        closeness[positions],
        covered[positions],
        np.log1p(popularity[positions]) / 3,
        np.log1p(np.diff(own_usage.indptr)) / 3,
        np.log1p(np.arange(len(positions))) / 4,
        np.log(size - positions) / 5,
        np.log1p(corpus.sizes[positions]) / 3,
        corpus.is_definition[positions],
        *_matches(query, positions, leading[positions], popularity[positions]),
        # What kind of library this is, which decides how far each of the above can be trusted.
        *(
            np.full(len(positions), value)
            for value in (
                corpus.ordered,
                np.log1p(size) / 8,
                np.mean(proof_sizes > 0),
                np.log1p(proof_sizes.mean()) / 3,
                query.inner_products(Weighting.IDF).max() / ((idf**2).sum() or 1),
            )
        ),
    ]
    return Candidates(positions, np.stack(columns, axis=1, dtype=np.float32), rough)


def _regression(query: Query, proved: Ints, consulted: Ints, usage: csr_array) -> Floats:
    """Ridge regression on the nearest proofs, which discounts neighbours that repeat each other."""
    facts, goal, _ = unit_vectors(query, Weighting.IDF, proved)
    duals = np.zeros(len(query.corpus), np.float32)
    duals[proved] = np.linalg.solve((facts @ facts.T).toarray() + 0.7 * np.eye(len(proved)), facts @ goal)
    return np.asarray(usage.T @ duals[consulted])


def _matches(query: Query, positions: Ints, leading: Floats, popularity: Floats) -> list[Floats]:
    """How the candidates' features compare with the goal's, and with those of the likeliest premises."""
    corpus, facts = query.corpus, query.corpus.features(positions)
    idf, goal, kinds = corpus.weights(Weighting.IDF), query.vector(), corpus.matrix.features >> HASH_BITS
    hashes = query.features[query.features >> HASH_BITS <= Kind.SHAPE] & ((1 << HASH_BITS) - 1)
    anywhere_in_goal = np.zeros_like(goal)
    anywhere_in_goal[corpus.matrix.columns(hashes | Kind.CONCLUSION << HASH_BITS)] = 1
    # The chance that some premise of the proof brings each feature in.
    expected = np.maximum(goal, -np.expm1(-2 * (facts[:_LEADERS].T @ leading[:_LEADERS])))

    owners = np.repeat(np.arange(len(positions), dtype=np.int32) * len(Kind), np.diff(facts.indptr))
    cells, entries = owners + kinds[facts.indices], facts.indices
    weights = idf[entries] ** 2

    def per_kind(values: Floats) -> Floats:
        return (
            np.bincount(cells, values, len(positions) * len(Kind)).reshape(-1, len(Kind)).T.astype(np.float32)
        )

    totals, shared, foreseen = (
        per_kind(weights) + 1e-3,
        per_kind(weights * goal[entries]),
        per_kind(weights * expected[entries]),
    )
    goal_totals = np.bincount(kinds[query.columns], idf[query.columns] ** 2, len(Kind))[:, None] + 1e-3

    is_symbol = kinds[entries] == Kind.SYMBOL
    symbols, holders = entries[is_symbol], owners[is_symbol] // len(Kind)

    def largest(values: Floats) -> Floats:
        result = np.zeros(len(positions), np.float32)
        np.maximum.at(result, holders, values.astype(np.float32))
        return result

    is_word = kinds[entries] == Kind.WORD
    words, named = entries[is_word], owners[is_word] // len(Kind)
    fame = (
        np.bincount(words, np.log1p(popularity)[named], len(idf))[words]
        / np.bincount(words, minlength=len(idf))[words]
    )
    return [
        *(shared / totals),
        *np.sqrt(shared / goal_totals),
        *(foreseen / totals),
        (facts @ (anywhere_in_goal * idf**2)) / totals[Kind.CONCLUSION],
        largest(idf[symbols] * goal[symbols]) / 5,
        largest(idf[symbols] * (1 - goal[symbols])) / 5,
        largest(idf[symbols] * (1 - expected[symbols])) / 5,
        largest(1 - expected[symbols]),
        largest(idf[symbols]) / 5,
        np.log1p(np.bincount(holders, 1 - goal[symbols], len(positions))),
        np.log1p(np.bincount(holders, minlength=len(positions))) / 2,
        np.bincount(named, fame, len(positions))
        / np.maximum(np.bincount(named, minlength=len(positions)), 1)
        / 2,
        np.full(len(positions), goal_totals[Kind.TYPED, 0] > 1),
    ]


def _log(shares: Floats) -> Floats:
    return np.asarray(np.log(shares + 1e-4) / 4 + 1)
