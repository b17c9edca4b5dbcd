"""The sets that only the small model is scored on."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from spacy_acos.corpus.record import Record
from spacy_acos.text.normalize import normalize

from ..datasets import fetch
from .given_terms import SETS, given_terms
from .reviews import whole_reviews

SEMEVAL_LANGUAGES = ("es", "fr", "tr")
M_ABSA_LANGUAGES = ("en", "ar", "da", "de", "hi", "id", "ja", "ko", "pt", "sv", "th", "vi", "zh")
# Its labels look like Python's lists, but leave the quotes in a term unescaped.
_M_ABSA_LABEL = re.compile(r"""\[['"](.*?)['"], ['"][^'"]*['"], ['"](\w+)['"]\]""")

# Sentences, each with its explicit aspects and their sentiments.
Pairs = list[tuple[str, set[tuple[str, str]]]]


def scored_texts(copies: str) -> Iterator[str]:
    for split in ("dev", "test"):
        for name in SETS:
            yield from given_terms(name, split, copies)
        for path in Path(copies).glob(f"whole/*-{split}.jsonl"):
            yield from (json.loads(line)["text"] for line in path.read_bytes().splitlines())


def whole(name: str, split: str, copies: str) -> list[Record]:
    """With an aspect that is a referent left implicit, as `quad.aspect` has it."""
    records = whole_reviews(f"{name}-{split}", copies)
    for start, _, quads in (sentence for record in records for sentence in record.sentences):
        quads[:] = [
            x._replace(aspect=None) if x.aspect and x.aspect[0] < start else x for x in quads
        ]
    return records


def semeval(lang: str, split: str, copies: str) -> Pairs:
    path = fetch(f"languages/semeval16/{lang}/{split}.xml", copies)
    return [
        (
            sentence.findtext("text", ""),
            _pairs(
                (x.get("target", "NULL"), x.attrib["polarity"]) for x in sentence.iter("Opinion")
            ),
        )
        for sentence in ElementTree.parse(path).iter("sentence")
    ]


def m_absa(lang: str, copies: str) -> Pairs:
    lines = fetch(f"languages/m_absa/restaurant-{lang}-test.txt", copies).read_text("utf-8")
    return [
        (text, _pairs(_M_ABSA_LABEL.findall(labels)))
        for text, _, labels in (line.partition("####") for line in lines.splitlines())
    ]


def _pairs(labels: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    return {(normalize(aspect).key, sentiment) for aspect, sentiment in labels if aspect != "NULL"}
