"""Records into training corpora, with what a user should know of them."""

from pathlib import Path
from typing import NamedTuple

import spacy

from ..errors import summarize
from .docs import to_docs, write_docs
from .record import Record
from .statistics import shared_origins, statistics


class Conversion(NamedTuple):
    # The number of Docs in each file.
    written: dict[Path, int]
    statistics: dict[str, str]
    warnings: list[str]


def write_corpora(corpora: dict[Path, list[Record]], lang: str = "en") -> Conversion:
    nlp, earlier, warnings = spacy.blank(lang), list[Record](), []
    for output, records in corpora.items():
        if shared := shared_origins(records, earlier):
            heading = f"{len(shared)} texts for {output.name} are also in an earlier file"
            warnings.append(summarize(heading, shared, 3))
        write_docs(to_docs(records, nlp), output)
        earlier += records
    if all(r.all_quads and all(s.quads for s in r.sentences) for r in earlier):
        warnings.append("no text is marked as having no opinion. Add some plain facts, unlabelled.")
    written = {output: len(records) for output, records in corpora.items()}
    return Conversion(written, statistics(earlier), warnings)
