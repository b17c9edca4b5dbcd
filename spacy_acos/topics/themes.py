"""Groups opinions by meaning."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .encoder import encode, plain, unit

_MOST_CLUSTERED = 4000
_LEAST_SIMILARITY = 0.55
_LEAST_REVIEWS = 2


@dataclass(frozen=True)
class Theme:
    name: str
    polarity: str
    # Indices of its quads, the most typical first.
    members: list[int]
    # Such as "great app", which says nothing to act on.
    is_vague: bool


def find_themes(
    quads: Sequence[Mapping[str, Any]], reviews: Sequence[int], polarities: Sequence[str]
) -> list[Theme]:
    """Those in the most reviews come first. A quad is in one theme at most."""
    from scipy.cluster.hierarchy import fcluster, linkage

    groups: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for i, quad in enumerate(quads):
        phrase = plain(f"{quad.get('aspect') or ''} {quad.get('opinion') or ''}")
        if phrase := phrase or plain(quad.get("sent")):
            groups[polarities[i]][phrase].append(i)
    themes = []
    for polarity, indices in groups.items():
        phrases = sorted(indices, key=lambda p: (-len(indices[p]), p))[:_MOST_CLUSTERED]
        vectors, clusters = encode(phrases), np.ones(1)
        if len(phrases) > 1:
            tree = linkage(vectors, "average", "cosine")
            clusters = fcluster(tree, 1 - _LEAST_SIMILARITY, "distance")
        for cluster in np.unique(clusters):
            rows = np.flatnonzero(clusters == cluster)
            centre = unit(np.array([len(indices[phrases[r]]) for r in rows]) @ vectors[rows])
            rows = rows[np.argsort(-vectors[rows] @ centre, kind="stable")]
            members = [i for row in rows for i in indices[phrases[row]]]
            if len({reviews[i] for i in members}) >= _LEAST_REVIEWS:
                old = [quads[i].get("model_category", quads[i].get("category")) for i in members]
                is_vague = old.count("OVERALL") > len(members) / 2
                themes.append(Theme(phrases[rows[0]], polarity, members, is_vague))
    return sorted(themes, key=lambda t: (-len({reviews[i] for i in t.members}), t.name))
