"""A pointer model's training examples, in the order in which it reads them."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import ceil
from typing import TypeVar

from spacy.util import minibatch

from spacy_acos.corpus.record import Record
from spacy_acos.doc.char_quad import CharQuad, Range, contains, overlap
from spacy_acos.model.extractor import Request
from spacy_acos.model.lanes import batches_within
from spacy_acos.model.pointer.base import PointerNetwork
from spacy_acos.text.normalize import normalize, sentence_key
from spacy_acos.text.sentences import sentence_ranges
from spacy_acos.training.pointer_examples import Labelled, PointerExample, pointer_examples

from ..bundle.sources import Sources
from .given_terms import SETS, given_terms
from .parts import WITH_REFERENTS
from .scored import scored_keys

Example = TypeVar("Example")

# The labels of these parts are the least like their domains' own, so they end before the run does.
_UNTIL = dict.fromkeys(
    ("taught", "memd-restaurant", "restaurant, sentences", "laptop, reviews"), 0.8
)
# So many examples are sorted by length at a time.
_POOL = 1500
# Of the lone sentences, which would otherwise never be met behind another.
_JOINED_SHARE = 0.15
_MOST_WORDS = 128
# An answer as short as "Not at all." is in every set, and means nothing without its question.
_LONGEST_STOCK_ANSWER = 3


def examples(
    network: PointerNetwork,
    parts: Mapping[str, list[Record]],
    by_part: Mapping[str, float],
    copies: str,
    seed: int,
) -> list[PointerExample]:
    """`by_part` says how often each part is read."""
    held_out = Sources.of(copies).held_out | scored_keys(copies)
    terms = {x: y for name in SETS for x, y in given_terms(name, "train", copies).items()}
    chance, timed = random.Random(seed), list[tuple[float, PointerExample]]()
    for name, passes in by_part.items():
        by_domain, before = defaultdict(list), len(timed)
        for record in parts[name] if passes else ():
            given = terms[record.text] if name == "given terms" else {}
            found = _labelled(record, network, held_out, given, name in WITH_REFERENTS)
            by_domain[str(record.domain)].append(list(found))
        span = _UNTIL.get(name, 1)
        for done in range(ceil(passes)):
            for domain, reviews in by_domain.items():
                for review in _some_joined(reviews, chance):
                    if (time := (done + chance.random()) / passes) < 1:
                        made = pointer_examples(review, domain, network)
                        timed += [(time * span, example) for example in made]
        print(f"{name}: {sum(len(x.labelled) for _, x in timed[before:]):,} sentences")
    return [example for _, example in sorted(timed, key=lambda pair: pair[0])]


def batches(
    ordered: Sequence[Example], length: Callable[[Example], int], pieces: int, seed: int
) -> Iterator[list[Example]]:
    """Of examples that are near each other in order and in length."""
    chance = random.Random(seed)
    for pool in minibatch(ordered, _POOL):
        pool.sort(key=lambda x: length(x) * chance.uniform(1, 1.4))
        cut = list(batches_within(list(map(length, pool)), pieces))
        yield from (pool[part] for part in chance.sample(cut, len(cut)))


def _labelled(
    record: Record,
    network: PointerNetwork,
    held_out: set[str],
    terms: Mapping[Range, str],
    has_referents: bool,
) -> Iterator[Labelled]:
    text = record.text
    for chars in [x[:2] for x in record.sentences] if record.is_divided else sentence_ranges(text):
        passage, is_answer = normalize(text[slice(*chars)], chars[0]), False
        if text[: chars[0]].rstrip().endswith("?"):
            is_answer = len(text[slice(*chars)].split()) <= _LONGEST_STOCK_ANSWER
        if sentence_key(passage.key) in held_out and not is_answer:
            if passage.key.endswith("?"):
                return
        elif 0 < len(passage.words) <= _MOST_WORDS:
            sentence = network.sentence(Request(passage, str(record.domain), text))
            given = {x: y for x, y in terms.items() if contains(chars, x)}
            yield Labelled(sentence, list(quads_in(record, chars)), given, has_referents)


def quads_in(record: Record, chars: Range) -> Iterator[CharQuad]:
    for start, end, found in record.sentences:
        for quad in found:
            own = [x for x in (quad.opinion, quad.aspect) if x and overlap(x, (start, end))]
            if chars[0] <= (own[0][0] if own else start) < chars[1]:
                is_elsewhere = quad.aspect and not overlap(quad.aspect, chars)
                yield quad._replace(aspect=None, referent=quad.aspect) if is_elsewhere else quad


def _some_joined(reviews: list[list[Labelled]], chance: random.Random) -> Iterator[list[Labelled]]:
    waiting: list[Labelled] = []
    for review in chance.sample(reviews, len(reviews)):
        if len(review) != 1 or chance.random() > _JOINED_SHARE:
            yield review
        elif len(waiting := [*waiting, review[0]._replace(has_referents=False)]) == 3:
            yield waiting
            waiting = []
    yield waiting
