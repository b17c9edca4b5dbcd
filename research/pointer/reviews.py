"""The labelled reviews that T5 did not learn from: whole ones, and other languages."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import srsly

from spacy_acos.corpus.record import LabelledSentence, Record, one_sentence
from spacy_acos.doc.char_quad import TERMS, CharQuad, Range
from spacy_acos.text.domains import GENERAL
from spacy_acos.text.normalize import sentence_key

from ..bundle.domain_words import read_reviews
from ..bundle.general import ASSETS
from ..datasets import load, unpublished
from .given_terms import SETS, given_terms

_INTENSIFIERS = re.compile(
    r"((very|really|so+|pretty|super|quite|absolutely|just|always|much|most|such|a (bit|little|tad)"
    r"|(definite|extreme|high|total|consistent|actual|incredib|complete|fair|tru|serious)ly|a"
    r"|rather|particularly|especially|somewhat|kind of|way|also|still) +)+",
    re.IGNORECASE,
)


def whole_reviews(pattern: str, copies: str) -> list[Record]:
    """An aspect that lies before its quad's sentence is a referent."""
    return [
        Record(
            origin,
            row["text"],
            sentences=[
                LabelledSentence(x["sent_start"], x["sent_end"], [_quad(x)]) for x in row["quads"]
            ],
            domain=GENERAL,
        )
        for origin, row in _rows(f"whole/{pattern}.jsonl", copies)
    ]


def translated(copies: str) -> list[Record]:
    return [
        replace(one_sentence(origin, x["text"], list(map(_quad, x["quads"]))), domain=x["domain"])
        for origin, x in _rows("languages/translated/*-train.jsonl", copies)
    ]


def own_labels(name: str, copies: str) -> Iterator[Record]:
    """The project's own labels: on reviews that were written for it, or stand-off on real ones."""
    read = srsly.read_gzip_jsonl if name.endswith(".gz") else srsly.read_jsonl
    for row in read(ASSETS / name):
        text = row.get("text") or _texts(row["source"], row.get("column"), copies)[row["row"]]
        sentences = [
            LabelledSentence(start, end, [CharQuad(*quad).shift(0) for quad in quads])
            for start, end, quads in row["sentences"]
        ]
        yield Record(name, text, [], sentences, row["domain"], is_divided=True)


def restaurants_as_typed(labelled: list[Record], copies: str) -> Iterator[Record]:
    """Restaurant-ACOS's labels on the whole reviews that its sentences were taken from."""
    by_key = {sentence_key(record.text): record for record in labelled}
    for review in load("semeval-restaurant", "train", copies)[0]:
        sentences = []
        for start, end, targets in review.sentences:
            record = by_key.get(sentence_key(review.text[start:end]))
            quads = record and _respelled(record, review.text[start:end])
            if quads or not targets:
                sentences.append(
                    LabelledSentence(start, end, [x.shift(start) for x in quads or ()])
                )
        yield replace(review, sentences=sentences)


def without_intensifiers(records: Iterable[Record]) -> Iterator[Record]:
    """MEMD's restaurants in Restaurant-ACOS's style, where "very good" is labelled "good"."""

    def trim(quad: CharQuad, text: str) -> CharQuad:
        found = quad.opinion and _INTENSIFIERS.match(text, *quad.opinion)
        return quad._replace(opinion=(found.end(), found.endpos)) if found else quad

    for record in records:
        quads = [trim(quad, record.text) for quad in record.all_quads]
        yield replace(one_sentence(record.origin, record.text, quads), domain="restaurant")


def _respelled(record: Record, text: str) -> list[CharQuad] | None:
    """The quads on another spelling of their sentence, which has the same letters and digits."""
    before, after = ([at for at, x in enumerate(t) if x.isalnum()] for t in (record.text, text))
    if len(before) != len(after):
        return None

    def move(term: Range | None) -> Range | None:
        moved = [y for x, y in zip(before, after, strict=True) if term and term[0] <= x < term[1]]
        return (moved[0], moved[-1] + 1) if moved else None

    return [x._replace(aspect=move(x.aspect), opinion=move(x.opinion)) for x in record.all_quads]


def _quad(fields: dict[str, Any]) -> CharQuad:
    aspect, opinion = (fields[x] and (fields[f"{x}_start"], fields[f"{x}_end"]) for x in TERMS)
    return CharQuad(aspect, fields["category"], opinion, fields["sentiment"])


def _rows(pattern: str, copies: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for path in unpublished(pattern, copies):
        for line, row in enumerate(path.read_bytes().splitlines(), 1):
            yield f"{path.name}:{line}", json.loads(row)


@cache
def _texts(source: str, column: str | None, copies: str) -> list[str]:
    if source in SETS:
        return list(given_terms(source, "train", copies))
    if not source.startswith("languages/"):
        return read_reviews(source, column, copies)
    with unpublished(source, copies)[0].open(newline="", encoding="utf-8") as lines:
        return [row["text"] for row in csv.DictReader(lines)]
