"""The rankers by name. A module is imported when its ranker is first asked for."""

import re
from functools import lru_cache
from importlib import import_module

from premsel.errors import PremselError
from premsel.ranking.blend import Blend
from premsel.ranking.query import Ranker, Weighting

_PLAIN = {"default": "stack.stack:stacked", "sine": "sine:sine", "mepo": "mepo:mepo"}
_WEIGHTED = {
    "knn": "knn:NearestNeighbours",
    "nbayes": "naive_bayes:NaiveBayes",
    "mor-cg": "mor:MorCg",
    "mor": "mor:Mor",
    "bili": "bili:BiLi",
    "aprils": "aprils:Aprils",
}

NAMES = ("default", *_WEIGHTED, "sine", "mepo")

_WEIGHTINGS = "|".join(weighting.value for weighting in Weighting)
_TERM = re.compile(
    rf"(?:(\d{{1,9}}(?:\.\d+)?)\*)?(?:({'|'.join(_PLAIN)})|({'|'.join(_WEIGHTED)})(?:-({_WEIGHTINGS}))?)"
)


@lru_cache(64)
def ranker_named(name: str) -> Ranker:
    """`knn`, `knn-idf1`, or a blend such as `mor-cg+sine` or `3*knn+mepo`."""
    parts = []
    for term in name.replace(" ", "").split("+"):
        if not (match := _TERM.fullmatch(term)) or float(match[1] or 1) == 0:
            raise PremselError(
                f"There is no ranker {term!r}. Use one of {', '.join(NAMES)}, or a blend such as 2*knn+sine."
            )
        share, plain, weighted, weighting = match.groups()
        module, attribute = (_PLAIN[plain] if plain else _WEIGHTED[weighted]).split(":")
        found = getattr(import_module(f"premsel.ranking.{module}"), attribute)
        parts.append((float(share or 1), found if plain else found(Weighting(weighting or "idf"))))
    return parts[0][1] if len(parts) == 1 else Blend(tuple(parts))
