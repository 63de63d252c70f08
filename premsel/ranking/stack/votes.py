"""What the known proofs say about every fact in scope.

Only the nearest proofs, the latest and an even sample of the rest are consulted, so the work does not
grow with the library.
"""

import numpy as np
from scipy.sparse import csr_array

from premsel.ranking.features import Floats, Ints
from premsel.ranking.knn import NearestNeighbours
from premsel.ranking.naive_bayes import log_posterior
from premsel.ranking.query import Query, Weighting, best
from premsel.ranking.vectors import unit_vectors

_NEAREST, _LATEST, _SAMPLED = 512, 768, 768
_SMALL_SCOPE = 5000
"""Up to this size every proof is consulted."""
_REGRESSED = 128
_LEADERS = 96


class Votes:
    """Each public array has an entry for each position."""

    def __init__(self, query: Query) -> None:
        self._query, corpus, size = query, query.corpus, len(query.corpus)
        self.closeness = NearestNeighbours().closeness(query)
        self.closeness /= self.closeness.max() or 1
        nearest = best(self.closeness, _NEAREST, self.closeness > 0)
        is_consulted = np.arange(size) >= size - _LATEST
        is_consulted[:: size // _SAMPLED if size > _SMALL_SCOPE else 1] = True
        is_consulted[nearest] = False
        consulted = np.concatenate((nearest, np.flatnonzero(is_consulted)))
        usage = corpus.usage(consulted, own_use=False)
        has_proof = np.diff(usage.indptr) > 0
        self._proved, self._usage = consulted[has_proof], csr_array(usage[has_proof])
        self.proved_share = float(has_proof.mean())
        self.proof_sizes = np.diff(self._usage.indptr)

        self.popularity = self._tally(np.ones(len(self._proved))) * len(self._proved)
        self.tallies = self._tally(self._electorates())
        """A column for each way of weighing the proofs."""
        self.regression = self._regression(int(has_proof[: len(nearest)].sum()))

        chances = np.clip(0.5 * (self.tallies[:, 1] + self.regression), 0, 1) + 0.1 * self.closeness**2
        self.leaders = best(chances, _LEADERS, corpus.visible)
        self.leading = np.zeros(size, np.float32)
        """For the likeliest premises, a first guess at the chance that each is used."""
        self.leading[self.leaders] = chances[self.leaders]
        akin = self._usage @ (self.leading / np.sqrt(1 + self.popularity)) / np.sqrt(1 + self.proof_sizes)
        self.co_use = self._tally(np.stack((akin**2, akin**6), axis=1))
        """Use by the proofs that use those premises."""
        self.inherited = corpus.usage(self.leaders, own_use=False).T @ self.leading[self.leaders]
        """Use by those premises' own proofs."""

    def files_back(self, positions: Ints) -> Ints:
        starts = self._query.corpus.file_starts
        return len(starts) - np.searchsorted(starts, positions, "right")

    def bayes(self, positions: Ints) -> Floats:
        query = self._query
        used_by = csr_array(self._usage.T)[positions]
        return log_posterior(used_by, query.shared(self._proved), query.weights(Weighting.IDF))

    def _tally(self, weights: Floats) -> Floats:
        """The share of the weight whose proofs use each fact."""
        shares = weights / np.maximum(weights.sum(axis=0), 1e-20)
        return np.asarray(self._usage.T @ shares.astype(np.float32))

    def _electorates(self) -> Floats:
        likeness, ranks = self.closeness[self._proved], np.arange(len(self._proved))
        ages, files_back = len(self.closeness) - self._proved, self.files_back(self._proved)
        by_likeness = [likeness**2.5 * (ranks < count) for count in (_NEAREST // 2, 24, 5)]
        by_likeness += [
            likeness**6,
            likeness**2.5 / np.sqrt(1 + self.proof_sizes),
            likeness**2 / np.sqrt(ages),
        ]
        by_place = [*(np.exp(-ages / span) for span in (4, 30, 250)), files_back < 1, files_back < 2]
        return np.stack([*by_likeness, *by_place], axis=1)

    def _regression(self, nearest_count: int) -> Floats:
        """Ridge regression on the nearest proofs, which discounts neighbours that repeat each other."""
        count = min(nearest_count, _REGRESSED)
        facts, goal, _ = unit_vectors(self._query, Weighting.IDF, self._proved[:count])
        duals = np.zeros(len(self._proved), np.float32)
        duals[:count] = np.linalg.solve((facts @ facts.T).toarray() + 0.7 * np.eye(count), facts @ goal)
        return np.asarray(self._usage.T @ duals)
