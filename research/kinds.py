"""Fits spacy_acos/topics/kinds.npz on the `general` domain's training split, and foreign.npz."""

from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from spacy_acos.atomic import replacing
from spacy_acos.topics.encoder import MULTILINGUAL, encode, load, unit
from spacy_acos.topics.foreign import DIRECTION_FILE, encode_both_ways
from spacy_acos.topics.kinds import KINDS, KINDS_FILE
from spacy_acos.topics.terms import QuadWords

from .bundle.general import all_fields, general_sentences
from .categories import gold_terms
from .command import create_parser, run_command


def save_arrays(path: Path, **arrays: np.ndarray) -> None:
    with replacing(path) as unfinished, unfinished.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def unknown_direction() -> np.ndarray:
    """The mean of a thousand of the multilingual encoder's word pieces."""
    pieces = sorted(load(MULTILINGUAL)[0].get_vocab())
    words = [piece[1:] for piece in pieces if piece[0] == "▁" and piece[1:].isalpha()]
    return unit(encode_both_ways(words[:: len(words) // 1000]).mean(0))


def main() -> None:
    fields = general_sentences("train", create_parser(__doc__).parse_args().copies)
    # Phones stay a field that was not seen.
    del fields["phones"]
    gold = gold_terms(all_fields(fields))
    terms = [QuadWords.of(quad) for quad, _ in gold]
    subjects, phrases = encode([t.subject for t in terms]), encode([t.phrase for t in terms])
    kinds = LogisticRegression(C=2, max_iter=300).fit(
        np.hstack([subjects, phrases]), [KINDS.index(kind) for _, kind in gold]
    )
    weights, bias = kinds.coef_.T.astype(np.float16), kinds.intercept_.astype(np.float16)
    save_arrays(KINDS_FILE, weights=weights, bias=bias)
    save_arrays(DIRECTION_FILE, unknown=unknown_direction().astype(np.float16))


if __name__ == "__main__":
    run_command(main)
