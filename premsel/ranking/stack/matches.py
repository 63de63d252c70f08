"""How candidates' features compare with the goal's, and with those of the likeliest premises."""

import numpy as np
from scipy.sparse import csr_array

from premsel.ranking.features import HASH_BITS, Floats, Ints, Kind
from premsel.ranking.query import Query, Weighting


def matches(query: Query, positions: Ints, leading: Floats, popularity: Floats) -> list[Floats]:
    """Signals with an entry for each candidate. `leading` is a guess at the chance that each is used."""
    corpus, facts = query.corpus, query.corpus.features(positions)
    idf, goal, kinds = corpus.weights(Weighting.IDF), query.vector(), corpus.matrix.features >> HASH_BITS
    # The chance that the goal, or some premise of its proof, brings each feature in.
    expected = np.maximum(goal, -np.expm1(-2 * (facts.T @ leading)))
    hashes = query.features[query.features >> HASH_BITS <= Kind.SHAPE] & ((1 << HASH_BITS) - 1)
    concludes_part_of_goal = np.zeros_like(goal)
    concludes_part_of_goal[corpus.matrix.columns(hashes | Kind.CONCLUSION << HASH_BITS)] = 1

    entries, entry_kinds = facts.indices, kinds.take(facts.indices)
    owners = np.repeat(np.arange(len(positions), dtype=np.int32), np.diff(facts.indptr))

    def per_kind(of_entries: Floats) -> Floats:
        return csr_array((of_entries, entry_kinds, facts.indptr), (len(positions), len(Kind))).toarray().T

    weights = idf.take(entries) ** 2
    totals = per_kind(weights) + 1e-3
    shared, foreseen = (per_kind(weights * presence.take(entries)) for presence in (goal, expected))
    goal_totals = np.bincount(kinds[query.columns], idf[query.columns] ** 2, len(Kind))[:, None] + 1e-3

    is_symbol, is_word = (np.flatnonzero(entry_kinds == kind) for kind in (Kind.SYMBOL, Kind.WORD))
    symbols, holders, words, named = entries[is_symbol], owners[is_symbol], entries[is_word], owners[is_word]

    def largest(of_symbols: Floats) -> Floats:
        result = np.zeros(len(positions), np.float32)
        np.maximum.at(result, holders, of_symbols.astype(np.float32))
        return result

    def total(places: Ints, values: Floats | None = None) -> Floats:
        return np.bincount(places, values, len(positions)).astype(np.float32)

    # Facts that are named alike tend to be used alike.
    fame = np.bincount(words, np.log1p(popularity)[named])[words] / np.bincount(words)[words]
    return [
        *(shared / totals),
        *np.sqrt(shared / goal_totals),
        *(foreseen / totals),
        (facts @ (concludes_part_of_goal * idf**2)) / totals[Kind.CONCLUSION],
        *(
            largest(idf[symbols] * share) / 5
            for share in (goal[symbols], 1 - goal[symbols], 1 - expected[symbols], 1)
        ),
        np.log(1.001 - largest(1 - expected[symbols])) / 3,
        np.log1p(total(holders, -np.log(expected[symbols] + 1e-3))) / 2,
        np.log1p(total(holders, 1 - goal[symbols])),
        np.log1p(total(holders)) / 2,
        total(named, fame) / np.maximum(total(named), 1) / 2,
        np.full(len(positions), goal_totals[Kind.TYPED, 0] > 1),
    ]
