"""The small model's training examples, in the order in which it reads them."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import ceil

from spacy_acos.corpus.record import Record
from spacy_acos.doc.char_quad import Range, contains, overlap
from spacy_acos.model.pointer.small import SmallNetwork
from spacy_acos.text.normalize import normalize, sentence_key
from spacy_acos.text.sentences import sentence_ranges
from spacy_acos.training.small_examples import Labelled, SmallExample, small_examples

from ..bundle import corpus as bundled
from ..bundle.sources import Sources
from .given_terms import SETS, given_terms
from .reviews import own_labels, restaurants_as_typed, translated, whole_reviews
from .scored import scored_texts
from .teacher import taught

# How often each part is read.
PASSES = {
    "general": 2.2,
    "general, reviews": 2.2,
    "written": 1.5,
    "restaurant": 1.5,
    "restaurants as typed": 2,
    "laptop": 3,
    "memd-hotel": 0.8,
    "memd-clothing": 1.2,
    "memd-books": 1,
    "oats-food": 0.3,
    "oats-course": 0.3,
    "hotel complaints": 1,
    "facts": 0.6,
    "whole, English": 2.2,
    "whole, other": 7,
    "whole, written": 2.2,
    "translated": 1,
    "other languages, real": 5,
    "other languages, written": 3,
    "taught": 0.9,
    "given terms": 1.2,
}
# These have a label for each referent.
_WITH_REFERENTS = ("whole, English", "whole, other", "whole, written")
# The teacher's labels are the least sure, so they end this far through the run.
_TAUGHT_UNTIL = 0.85
# Of the lone sentences, which would otherwise never be met behind another.
_JOINED_SHARE = 0.15
_MOST_WORDS = 128


def parts(copies: str) -> dict[str, list[Record]]:
    found = bundled.parts(Sources.of(copies))
    given = {text for name in SETS for text in given_terms(name, "train", copies)}
    by_teacher = list(taught())
    return found | {
        "restaurants as typed": list(restaurants_as_typed(found["restaurant"], copies)),
        "general, reviews": list(own_labels("languages/english", copies)),
        "whole, English": whole_reviews("english-train", copies),
        "whole, other": whole_reviews("other-train", copies),
        "whole, written": whole_reviews("written-train", copies),
        "translated": translated(copies),
        "other languages, real": list(own_labels("languages/real", copies)),
        "other languages, written": list(own_labels("languages/written", copies)),
        "taught": [record for record in by_teacher if record.text not in given],
        "given terms": [record for record in by_teacher if record.text in given],
    }


def examples(
    network: SmallNetwork, copies: str, by_part: Mapping[str, float], seed: int
) -> list[SmallExample]:
    """`by_part` is shaped as `PASSES`."""
    held_out = Sources.of(copies).held_out | {
        sentence_key(text[slice(*chars)])
        for text in scored_texts(copies)
        for chars in sentence_ranges(text)
    }
    terms = {x: y for name in SETS for x, y in given_terms(name, "train", copies).items()}
    chance, timed = random.Random(seed), list[tuple[float, SmallExample]]()
    for name, records in parts(copies).items():
        by_domain = defaultdict(list)
        for record in records:
            given = terms[record.text] if name == "given terms" else None
            found = _labelled(record, network, held_out, given, name in _WITH_REFERENTS)
            by_domain[str(record.domain)].append(list(found))
        passes, before = by_part[name], len(timed)
        span = _TAUGHT_UNTIL if name == "taught" else 1
        for done in range(ceil(passes)):
            for domain, reviews in by_domain.items():
                for review in _some_joined(reviews, chance):
                    if (time := (done + chance.random()) / passes) < 1:
                        made = small_examples(review, domain, network.decoder.labels)
                        timed += [(time * span, example) for example in made]
        print(f"{name}: {sum(len(x.labelled) for _, x in timed[before:]):,} sentences")
    return [example for _, example in sorted(timed, key=lambda pair: pair[0])]


def _labelled(
    record: Record,
    network: SmallNetwork,
    held_out: set[str],
    terms: Mapping[Range, str] | None,
    has_referents: bool,
) -> Iterator[Labelled]:
    text = record.text
    for chars in [x[:2] for x in record.sentences] if record.is_divided else sentence_ranges(text):
        passage = normalize(text[slice(*chars)], chars[0])
        if not 0 < len(passage.words) <= _MOST_WORDS or sentence_key(passage.key) in held_out:
            continue
        quads, referents = [], []
        for start, end, found in record.sentences:
            for quad in found:
                own = [x for x in (quad.opinion, quad.aspect) if x and overlap(x, (start, end))]
                if not chars[0] <= (own[0][0] if own else start) < chars[1]:
                    continue
                if not quad.aspect or not overlap(quad.aspect, chars):
                    referents.append((quad.opinion, quad.aspect))
                    quad = quad._replace(aspect=None)
                quads.append(quad)
        given = {x: y for x, y in (terms or {}).items() if contains(chars, x)}
        sentence = network.cutter.sentence(passage, text)
        yield Labelled(sentence, quads, given, referents * has_referents)


def _some_joined(reviews: list[list[Labelled]], chance: random.Random) -> Iterator[list[Labelled]]:
    waiting: list[Labelled] = []
    for review in chance.sample(reviews, len(reviews)):
        if len(review) != 1 or review[0].referents or chance.random() > _JOINED_SHARE:
            yield review
        elif len(waiting := waiting + review) == 3:
            yield waiting
            waiting = []
    yield waiting
