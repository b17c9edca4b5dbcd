"""Quads that say the same thing in the same words, once the product and people go unnamed."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from .background import KINDS, guess_kinds
from .encoder import encode
from .people import STAFF, find_people
from .terms import QuadDict, Terms, model_category

# The share of overall verdicts that shows a noun to be the product itself.
_PRODUCT_SHARE = 0.35
_CHUNK = 10_000


class Wording(NamedTuple):
    terms: Terms
    polarity: str
    kind: str
    members: list[int]


def find_wordings(quads: Sequence[QuadDict], polarities: Sequence[str]) -> list[Wording]:
    """The commonest come first."""
    terms = [Terms.of(quad) for quad in quads]
    kinds = _kinds(quads, terms)
    products, people = _product_nouns(terms, kinds), find_people(terms, kinds)
    members: dict[tuple[Terms, str], list[int]] = defaultdict(list)
    for i, (aspect, opinion) in enumerate(terms):
        if i in people:
            # "Explained everything" can stand alone, and "amazing" cannot.
            aspect = "" if " " in opinion else STAFF
        elif opinion and _noun(aspect) in products:
            # "App crashes" is the same as "crashes", and not at all like "app slow".
            aspect = ""
        if aspect or opinion:
            members[Terms(aspect, opinion), polarities[i]].append(i)
    wordings = [
        Wording(*key, Counter(kinds[i] for i in indices).most_common(1)[0][0], indices)
        for key, indices in members.items()
    ]
    return sorted(wordings, key=lambda wording: -len(wording.members))


def _kinds(quads: Sequence[QuadDict], terms: list[Terms]) -> list[str]:
    """The model's category in the `general` domain. In any other, a guess at what it would be."""
    labels = [model_category(quad) or "" for quad in quads]
    unknown = list({t: None for t, label in zip(terms, labels, strict=True) if label not in KINDS})
    guesses: dict[Terms, str] = {}
    for start in range(0, len(unknown), _CHUNK):
        chunk = unknown[start : start + _CHUNK]
        chances = guess_kinds(encode([t.subject for t in chunk]), encode([t.phrase for t in chunk]))
        guesses.update(zip(chunk, (KINDS[best] for best in chances.argmax(1)), strict=True))
    return [x if x in KINDS else guesses[t] for t, x in zip(terms, labels, strict=True)]


def _noun(aspect: str) -> str:
    return aspect.rpartition(" ")[2].removesuffix("s")


def _product_nouns(terms: list[Terms], kinds: list[str]) -> set[str]:
    nouns = [_noun(term.aspect) for term in terms]
    overall = Counter(noun for noun, kind in zip(nouns, kinds, strict=True) if kind == "OVERALL")
    return {
        noun for noun, n in Counter(nouns).items() if overall[noun] >= max(2, _PRODUCT_SHARE * n)
    }
