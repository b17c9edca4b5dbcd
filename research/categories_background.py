"""Makes spacy_acos/topics/background.npz from the training split of the `general` domain."""

from collections import Counter

import numpy as np
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression, Ridge

from spacy_acos.atomic import replacing
from spacy_acos.topics.background import FILE, KINDS
from spacy_acos.topics.encoder import MULTILINGUAL, encode, load, unit
from spacy_acos.topics.foreign import encode_both_ways, without
from spacy_acos.topics.terms import Terms

from .bundle.general import all_fields, general_sentences
from .categories import gold_terms
from .command import create_parser, run_command


def _centres(vectors: np.ndarray, count: int) -> np.ndarray:
    return unit(KMeans(count, max_iter=20, random_state=0).fit(vectors).cluster_centers_)


def fit_bridge(terms: list[Terms]) -> dict[str, np.ndarray]:
    """From the multilingual encoder's vectors to the English one's, learnt on English alone."""
    pieces = sorted(load(MULTILINGUAL)[0].get_vocab())
    words = [piece[1:] for piece in pieces if piece[0] == "▁" and piece[1:].isalpha()]
    unknown = unit(encode_both_ways(words[:: len(words) // 1000]).mean(0))
    texts = sorted({text for t in terms for text in (*t, t.phrase) if text})[::2]
    bridge = Ridge(1).fit(without(encode_both_ways(texts), unknown), encode(texts))
    return {"unknown": unknown, "bridge": bridge.coef_.T, "bridge_bias": bridge.intercept_}


def main() -> None:
    fields = general_sentences("train", create_parser(__doc__).parse_args().copies)
    # The categories are measured on phones, which must stay a field that was not seen.
    del fields["phones"]
    gold = gold_terms(all_fields(fields))
    terms = [Terms.of(quad) for quad, _ in gold]
    subjects, phrases = encode([t.subject for t in terms]), encode([t.phrase for t in terms])
    kinds = LogisticRegression(C=2, max_iter=300).fit(
        np.hstack([subjects, phrases]), [KINDS.index(kind) for _, kind in gold]
    )
    aspects = [aspect for aspect, n in Counter(t.aspect for t in terms).items() if aspect and n > 1]
    arrays = {
        "kind_weights": kinds.coef_.T,
        "kind_bias": kinds.intercept_,
        "aspects": _centres(encode(aspects), 400),
        "quads": _centres(unit(phrases + subjects / 2)[::4], 200),
        **fit_bridge(terms),
    }
    with replacing(FILE) as path, path.open("wb") as file:
        np.savez(file, **{name: array.astype(np.float16) for name, array in arrays.items()})


if __name__ == "__main__":
    run_command(main)
