"""Makes spacy_acos/topics/background.npz from the training split of the `general` domain."""

from collections import Counter

import numpy as np
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression

from spacy_acos.atomic import replacing
from spacy_acos.topics.background import FILE, KINDS
from spacy_acos.topics.encoder import encode, unit
from spacy_acos.topics.terms import Terms

from .bundle.general import all_fields, general_sentences
from .categories import gold_terms
from .command import create_parser, run_command


def _centres(vectors: np.ndarray, count: int) -> np.ndarray:
    return unit(KMeans(count, max_iter=20, random_state=0).fit(vectors).cluster_centers_)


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
    }
    with replacing(FILE) as path, path.open("wb") as file:
        np.savez(file, **{name: array.astype(np.float16) for name, array in arrays.items()})


if __name__ == "__main__":
    run_command(main)
