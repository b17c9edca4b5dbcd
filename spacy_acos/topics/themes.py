"""Groups opinions by meaning into themes, such as "login fails" or "slow refunds"."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .encoder import encode, unit
from .naming import name_of
from .terms import QuadDict
from .wordings import Wording, find_wordings

# What the subject and the kind of opinion count beside the whole phrase.
_SUBJECT = 0.15
_KIND = 0.5
# Cosines: the least mean between two clusters that are joined, and the least to a theme's centre.
_LEAST_LINK = 0.62
_LEAST_CLOSENESS = 0.77
# Clustering takes time and memory by the square. Rarer wordings join the nearest theme.
_MOST_CLUSTERED = 4000
_CHUNK = 5000
_LEAST_REVIEWS = 2
# How far a name may be from its theme's centre for being e times as common.
_COMMON_NAME = 0.03


@dataclass(frozen=True)
class Theme:
    name: str
    polarity: str
    # Indices of its quads, the most typical first.
    members: list[int]
    # Such as "great app", which says nothing to act on.
    is_vague: bool


def find_themes(
    quads: Sequence[QuadDict], reviews: Sequence[int], polarities: Sequence[str]
) -> list[Theme]:
    """Those in the most reviews come first. A quad is in one theme at most."""

    def count_reviews(members: list[int]) -> int:
        return len({reviews[i] for i in members})

    groups: dict[tuple[str, bool], list[Wording]] = defaultdict(list)
    for wording in find_wordings(quads, polarities):
        groups[wording.polarity, wording.kind == "OVERALL"].append(wording)
    themes = []
    for (polarity, is_vague), wordings in groups.items():
        for cluster in _clusters(wordings):
            members = [i for wording in cluster for i in wording.members]
            if count_reviews(members) >= _LEAST_REVIEWS:
                # An aspect alone does not tell what is wrong.
                named = next((w for w in cluster if w.terms.opinion), cluster[0])
                name = name_of((quads[i] for i in named.members), named.terms)
                themes.append(Theme(name, polarity, members, is_vague))
    return sorted(themes, key=lambda theme: (-count_reviews(theme.members), theme.name))


def _clusters(wordings: list[Wording]) -> Iterator[list[Wording]]:
    """Each has its most typical wordings first."""
    vectors = _vectors(wordings)
    counts = np.array([len(wording.members) for wording in wordings], dtype=np.float32)
    centres = _centres(vectors[:_MOST_CLUSTERED], counts[:_MOST_CLUSTERED])
    if not len(centres):
        return
    found: dict[int, list[tuple[float, int]]] = defaultdict(list)
    for start in range(0, len(vectors), _CHUNK):
        for row, closeness in enumerate(vectors[start : start + _CHUNK] @ centres.T, start):
            nearest = int(closeness.argmax())
            if closeness[nearest] >= _LEAST_CLOSENESS:
                typicality = closeness[nearest] + _COMMON_NAME * np.log(counts[row])
                found[nearest].append((-typicality, row))
    for ranked in found.values():
        yield [wordings[row] for _, row in sorted(ranked)]


def _vectors(wordings: list[Wording]) -> np.ndarray:
    vectors = encode([wording.terms.phrase for wording in wordings])
    vectors += _SUBJECT * encode([wording.terms.aspect for wording in wordings])
    vectors += _KIND * encode([wording.kind for wording in wordings])
    return unit(vectors)


def _centres(vectors: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Of the clusters that hold more than one quad."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    labels = np.zeros(1, dtype=int)
    if len(vectors) > 1:
        distances = squareform((1 - vectors @ vectors.T).clip(0), checks=False)
        labels = fcluster(linkage(distances, "average"), 1 - _LEAST_LINK, "distance")
    sums = np.zeros((labels.max() + 1, vectors.shape[1]), dtype=np.float32)
    np.add.at(sums, labels, vectors * np.sqrt(counts)[:, None])
    return unit(sums[np.bincount(labels, counts) > 1])
