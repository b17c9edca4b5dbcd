"""The sets that a model is scored on beside its domains' own."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from spacy_acos.text.normalize import normalize, sentence_key
from spacy_acos.text.sentences import sentence_ranges

from ..asking import labelled_reviews
from ..datasets import fetch
from .given_terms import SETS, given_terms

SEMEVAL_LANGUAGES = ("es", "fr", "tr")
M_ABSA_LANGUAGES = ("en", "ar", "da", "de", "hi", "id", "ja", "ko", "pt", "sv", "th", "vi", "zh")
# Its labels look like Python's lists, but leave the quotes in a term unescaped.
_M_ABSA_LABEL = re.compile(r"""\[['"](.*?)['"], ['"][^'"]*['"], ['"](\w+)['"]\]""")

# Sentences, each with its explicit aspects and their sentiments.
Pairs = list[tuple[str, set[tuple[str, str]]]]


def scored_texts(copies: str) -> Iterator[str]:
    yield from (text for _, texts in labelled_reviews("test", copies) for text in texts)
    for split in ("dev", "test"):
        for name in SETS:
            yield from given_terms(name, split, copies)
        for path in Path(copies).glob(f"whole/*-{split}.jsonl"):
            yield from (json.loads(line)["text"] for line in path.read_bytes().splitlines())


def scored_keys(copies: str) -> set[str]:
    sentences = (x[slice(*chars)] for x in scored_texts(copies) for chars in sentence_ranges(x))
    return set(map(sentence_key, sentences))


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
