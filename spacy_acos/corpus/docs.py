"""Records as Docs, and the corpus that `spacy train` reads them from."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.corpus import walk_corpus
from spacy.util import registry

from ..atomic import replacing
from ..doc.char_quad import ELEMENTS, CharQuad, Range, elements_of
from ..doc.notes import Note
from ..doc.storage import Window, write_windows
from ..errors import AcosError
from ..text.tokenizing import make_doc
from .record import Record, quads_of


def _to_doc(record: Record, nlp: Language, elements: tuple[str, ...]) -> Doc:
    doc = make_doc(nlp, record.text)
    if record.is_divided:
        # The data's own sentences are the ones that the papers' figures are for.
        offsets = [token.idx for token in doc]
        first = {bisect_left(offsets, sentence.start) for sentence in record.sentences}
        _set_starts(doc, numpy.array([1 if i in first or not i else -1 for i in range(len(doc))]))
    stretches: dict[Range, list[CharQuad]] = defaultdict(list)
    for start, end, quads in record.sentences:
        stretches[start, end] += quads
    if record.quads or not stretches:
        stretches[0, len(record.text)] += record.quads
    notes = [Note(kind="gold", origin=record.origin)]
    windows = [
        Window(*chars, quads, record.domain, elements, notes, domain_is_set=bool(record.domain))
        for chars, quads in stretches.items()
    ]
    write_windows(doc, windows)
    return doc


def _set_starts(doc: Doc, flags: Any) -> None:
    """At once, since setting each token's flag takes time that grows with the Doc."""
    doc.from_array([SENT_START], flags.astype("uint64"))


def to_docs(records: Sequence[Record], nlp: Language) -> Iterator[Doc]:
    elements = elements_of(quads_of(records))
    return (_to_doc(record, nlp, elements or ELEMENTS) for record in records)


def write_docs(docs: Iterable[Doc], path: Path) -> None:
    with replacing(path) as unfinished:
        DocBin(["ORTH", "SENT_START"], store_user_data=True, docs=docs).to_disk(unfinished)


def _doc_bins(path: str | Path) -> Iterator[DocBin]:
    files = walk_corpus(path, ".spacy") if Path(path).exists() else []
    if not files:
        raise AcosError(f"No .spacy file at {path}. Make one with `spacy-acos convert`.")
    return (DocBin().from_disk(file) for file in files)


def count_docs(path: str | Path) -> int:
    return sum(map(len, _doc_bins(path)))


def to_example(gold: Doc) -> Example:
    """The text to predict has `gold`'s tokens and sentences, and none of its quads."""
    words, spaces = [token.text for token in gold], [bool(token.whitespace_) for token in gold]
    blank = Doc(gold.vocab, words=words, spaces=spaces)
    if gold.has_annotation("SENT_START"):
        _set_starts(blank, gold.to_array([SENT_START]))
    return Example(blank, gold)


def read_examples(path: str | Path, nlp: Language) -> Iterator[Example]:
    return (to_example(doc) for docs in _doc_bins(path) for doc in docs.get_docs(nlp.vocab))


@registry.readers("spacy-acos.Corpus.v1")
def create_corpus(path: str | None, limit: int = 0) -> Callable[[Language], Iterable[Example]]:
    """Unlike spacy.Corpus.v1, this never splits a Doc, which would strip its quads."""

    def read(nlp: Language) -> Iterable[Example]:
        if path is None:
            raise AcosError("The corpus has no path. Pass --paths.train and --paths.dev.")
        return islice(read_examples(path, nlp), limit or None)

    return read
