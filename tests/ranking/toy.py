"""A small random library, both as plain sets for oracles and as a query."""

import random

import numpy as np

from premsel.ranking.features import HASH_BITS, Kind
from premsel.ranking.index import FeatureIndex
from premsel.ranking.query import Corpus, Query
from premsel.ranking.ragged import Ragged


class Toy:
    def __init__(self, seed, size=90, later=25):
        """The index also holds `later` facts that are out of scope, and some rows not yet in columns."""
        chance = random.Random(seed)

        def features():
            symbols = {int(chance.paretovariate(0.5)) % 30 for _ in range(chance.randrange(2, 7))}
            return symbols | {
                Kind.SHAPE << HASH_BITS | chance.randrange(60) for _ in range(chance.randrange(6))
            }

        self.size, self.goal = size, features() | features()
        everything = [features() for _ in range(size + later)]
        proofs = [sorted(chance.sample(range(n), min(n, chance.randrange(5)))) for n in range(size + later)]
        self.features, self.premises = everything[:size], proofs[:size]
        index, table = FeatureIndex(), Ragged()
        rows = [np.array(sorted(row), np.uint32).tobytes() for row in everything]
        index.add(rows[:80])
        index.snapshot()
        index.add(rows[80:])
        table.append([len(proof) for proof in proofs], [premise for proof in proofs for premise in proof])
        positions = np.arange(size)
        names = np.append(positions, [-1] * later)
        self.corpus = Corpus(
            index.snapshot(),
            positions,
            positions >= 0,
            table.snapshot(),
            names,
            positions < 0,
            positions[:1],
            True,
        )

    def df(self, feature):
        return sum(feature in features for features in self.features)

    def query(self):
        return Query(self.corpus, np.array(sorted(self.goal)))
