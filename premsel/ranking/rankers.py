"""The rankers by name."""

from premsel.errors import PremselError
from premsel.ranking.knn import NearestNeighbours
from premsel.ranking.query import Ranker, Weighting

RANKERS: dict[str, Ranker] = {
    "default": NearestNeighbours(),
    "knn": NearestNeighbours(),
    **{f"knn-{weighting.value}": NearestNeighbours(weighting) for weighting in Weighting},
}


def ranker_named(name: str) -> Ranker:
    if name not in RANKERS:
        raise PremselError(f"There is no ranker {name!r}. Use one of {', '.join(RANKERS)}.")
    return RANKERS[name]
