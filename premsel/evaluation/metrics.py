"""How well a ranking holds the premises that a known proof used."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from premsel.ranking.features import Floats, Ints, Mask
from premsel.ranking.query import best


def ranks_of(used: Ints, scores: Floats, visible: Mask) -> Ints:
    """Where the `used` positions stand in the ranking, counting from 1, in rising order."""
    return np.flatnonzero(np.isin(best(scores, len(scores), visible), used)) + 1


@dataclass
class Measures:
    """One ranker's results. Each measure is a mean over the goals."""

    ranks: list[Ints] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)
    seconds: float = 0.0

    def recall(self, counts: Sequence[int]) -> list[float]:
        shares = [np.searchsorted(ranks, counts, "right") / len(ranks) for ranks in self.ranks]
        return [float(share) for share in np.mean(shares, axis=0)]

    @property
    def milliseconds(self) -> float:
        return 1000 * self.seconds / len(self.ranks)

    @property
    def auc(self) -> float:
        """The chance that a used premise outranks an unused one."""
        areas = []
        for ranks, size in zip(self.ranks, self.sizes, strict=True):
            unused_ahead = (ranks - np.arange(1, len(ranks) + 1)).mean()
            areas.append(1 - unused_ahead / max(size - len(ranks), 1))
        return float(np.mean(areas))

    @property
    def full_recall(self) -> float:
        """The least n for which the first n premises hold all that were used."""
        return float(np.mean([ranks[-1] for ranks in self.ranks]))
