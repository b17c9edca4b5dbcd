"""The fast model's training sentences: labelled ones, and the sources of those that T5 labels."""

import random

from spacy_acos.corpus.record import Record
from spacy_acos.text.domains import GENERAL

from ..bundle.corpus import parts
from ..bundle.sources import Sources
from ..bundle.unlabelled import Shares

DISTILLED: Shares = {
    ("reviews/restaurants.csv", "Review"): ("restaurant", 0.12),
    ("memd-restaurant", None): ("restaurant", 0.14),
    ("uabsa-rest14", None): ("restaurant", 0.14),
    ("uabsa-laptop14", None): ("laptop", 0.20),
    ("semeval-laptop", None): ("laptop", 0.20),
    ("reviews/apps.csv", "review_text"): (GENERAL, 0.06),
    ("reviews/telecom.csv", "Review"): (GENERAL, 0.06),
    ("reviews/games.csv", "review"): (GENERAL, 0.04),
    ("reviews/cosmetics.csv", "Review_Text"): (GENERAL, 0.04),
}
# The domains that are least used get a sample.
_MOST_LABELLED = dict.fromkeys(
    ("memd-hotel", "memd-clothing", "memd-books", "oats-food", "oats-course"), 900
) | {"hotel complaints": 300}


def labelled(sources: Sources) -> list[Record]:
    """Those that the encoder was trained on, and so none that it is scored on."""
    chosen = []
    for name, records in parts(sources).items():
        count = min(len(records), _MOST_LABELLED.get(name, len(records)))
        chosen += random.Random(0).sample(records, count)
    return chosen
