"""The parts of the pointer models' data, and how often each model reads each."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace

from spacy_acos.corpus.record import Record
from spacy_acos.model.checkpoint import BUNDLED_FOLDER, FAST
from spacy_acos.model.spec import SMALL, ModelSpec
from spacy_acos.text.domains import GENERAL, DomainClassifier
from spacy_acos.text.language import foreign_language
from spacy_acos.text.normalize import normalize, sentence_key

from ..bundle import corpus as bundled
from ..bundle.sources import Sources
from .answers import questions_and_answers
from .given_terms import SETS, given_terms
from .reviews import (
    own_labels,
    restaurants_as_typed,
    translated,
    whole_reviews,
    without_intensifiers,
)
from .roughening import lists, misspelt, run_ons, unaccented
from .scored import scored_keys
from .teacher import taught

TABLE = "table"
# By the fast model, the small one and a table, which reads no context.
_PASSES = {
    "general": (4, 2, 4),
    "general, reviews": (3.5, 1.6, 3.5),
    "written": (3, 1.2, 3),
    "restaurant": (4, 1.5, 5),
    "restaurants as typed": (5, 2, 5),
    "memd-restaurant": (3, 0.8, 3),
    "restaurant, sentences": (2, 0.5, 2.5),
    "laptop": (5, 2, 7),
    "laptop, reviews": (2, 0.8, 2.5),
    "memd-hotel": (2, 0.8, 2.5),
    "memd-clothing": (2, 1, 3),
    "memd-books": (2, 0.8, 2.5),
    "oats-food": (3, 0.3, 3),
    "oats-course": (3, 0.3, 3),
    "hotel complaints": (3, 1, 3),
    "facts": (4, 0.8, 3),
    "whole, English": (6, 2, 3),
    "whole, other": (0, 4, 0),
    "whole, written": (6, 2, 2),
    "hard kinds": (6, 1.8, 2.5),
    "answers": (3, 0.8, 0),
    "in special domains": (4, 0.6, 3),
    "run-on": (3, 1, 2),
    "lists": (2, 1, 2),
    "misspelt": (2, 0.7, 1),
    "translated": (0, 1, 0),
    "other languages, real": (0, 2, 0),
    "other languages, written": (0, 2.2, 0),
    "unaccented": (0, 1.5, 0),
    "taught": (1, 0.2, 0),
    "given terms": (1, 1, 0),
}
PASSES = {
    model: {name: passes[at] for name, passes in _PASSES.items()}
    for at, model in enumerate((FAST, SMALL, TABLE))
}
# These have a label for each referent.
WITH_REFERENTS = (
    "whole, English", "whole, other", "whole, written", "hard kinds", "answers",
    "in special domains",
)  # fmt: skip
# T5's encoder is slow, so the fast model reads a sample of the domains that are least used.
_MOST_FOR_FAST = dict.fromkeys(("oats-food", "oats-course", "hotel complaints"), 250)


def parts(model: str, copies: str) -> dict[str, list[Record]]:
    sources = Sources.of(copies)
    found, by_teacher = bundled.parts(sources), list(taught())
    # A roughened copy could no longer be told from the scored sentence that it was made of.
    scored = scored_keys(copies)
    free = {x: [y for y in found[x] if sentence_key(y.text) not in scored] for x in found}
    given = {text for name in SETS for text in given_terms(name, "train", copies)}
    found |= {
        "restaurants as typed": list(restaurants_as_typed(found["restaurant"], copies)),
        "memd-restaurant": list(without_intensifiers(sources.training("memd-restaurant"))),
        "general, reviews": list(own_labels("general/reviews.jsonl.gz", copies)),
        "laptop, reviews": list(own_labels("laptop/reviews.jsonl", copies)),
        "restaurant, sentences": list(own_labels("restaurant/sentences.jsonl", copies)),
        "whole, English": whole_reviews("english-train", copies),
        "whole, written": whole_reviews("written-train", copies),
        "hard kinds": list(own_labels("written/reviews.jsonl", copies)),
        "answers": list(questions_and_answers(1500)),
        "run-on": [
            *run_ons(free["general"], 800),
            *run_ons(free["restaurant"], 200),
            *run_ons(free["laptop"], 150),
        ],
        "lists": [
            *lists(free["general"], 500),
            *lists(free["laptop"], 400),
            *lists(free["restaurant"], 200),
            *lists(free["memd-hotel"] + free["hotel complaints"], 300),
        ],
        "misspelt": list(misspelt(free["general"] + free["written"], 1500)),
        "taught": [record for record in by_teacher if record.text not in given],
        "given terms": [record for record in by_teacher if record.text in given],
    }
    relabelled = {record.text: record for record in found["restaurant, sentences"]}
    found["given terms"] = [relabelled.get(record.text, record) for record in found["given terms"]]
    english = [x for x in found["whole, written"] if not foreign_language(x.text)]
    found["in special domains"] = list(_placed([*english, *found["hard kinds"], *found["answers"]]))
    if model == FAST:
        found["whole, written"] = english
        found["taught"] = [record for record in found["taught"] if record.domain == "laptop"]
        for name, most in _MOST_FOR_FAST.items():
            found[name] = random.Random(0).sample(found[name], min(most, len(found[name])))
    else:
        found["whole, other"] = whole_reviews("other-train", copies)
        found["translated"] = translated(copies)
        found["other languages, real"] = list(own_labels("languages/real.jsonl.gz", copies))
        found["other languages, written"] = list(own_labels("languages/written.jsonl", copies))
        accented = found["translated"] + found["other languages, written"]
        found["unaccented"] = list(unaccented(accented))
    return found


def _placed(records: Iterable[Record]) -> Iterator[Record]:
    """Those that "auto" reads in a special domain, in it. Their categories are not its own."""
    spec = ModelSpec.load(BUNDLED_FOLDER)
    classifier = DomainClassifier(spec.listed_domains, spec.domain_words)
    for record in records:
        if (domain := classifier.choose(normalize(record.text).words)) != GENERAL:
            sentences = [
                sentence._replace(quads=[x._replace(category=None) for x in sentence.quads])
                for sentence in record.sentences
            ]
            yield replace(record, sentences=sentences, domain=domain)
