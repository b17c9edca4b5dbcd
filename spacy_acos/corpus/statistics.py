"""What a data set holds, as in table 1 of GEN-SCL-NAT."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ..doc.char_quad import SPLITS, elements_of
from ..text.normalize import sentence_key
from .record import Record


def statistics(records: Sequence[Record]) -> dict[str, str]:
    quads = [quad for record in records for quad in record.all_quads]
    groups = [
        group
        for record in records
        for group in (
            [s.quads for s in record.sentences] if record.is_divided else [record.all_quads]
        )
    ]
    unit = "Sentences" if all(record.is_divided for record in records) else "Texts"
    elements, kinds = elements_of(quads), Counter(quad.split for quad in quads)
    rows = {
        "Elements": ", ".join(elements),
        "Categories": str(len({quad.category for quad in quads} - {None})),
        "Sentiments": ", ".join(sorted({x.sentiment for x in quads if x.sentiment})),
        unit: str(len(groups)),
        f"{unit} with no opinion": str(sum(not group for group in groups)),
        "Quads": str(len(quads)),
    }
    if "aspect" in elements and "opinion" in elements:
        rows |= {f"{k} quads": f"{kinds[k]} ({kinds[k] / len(quads):.1%})" for k in SPLITS}
    if referents := sum(bool(quad.referent) for quad in quads):
        rows["Quads with a referent"] = f"{referents} ({referents / len(quads):.1%})"
    return rows | {f"Quads a {unit.lower()[:-1]}": f"{len(quads) / max(len(groups), 1):.2f}"}


def sentence_keys(record: Record) -> set[str]:
    texts = [record.text[start:end] for start, end, _ in record.sentences]
    return set(map(sentence_key, [record.text, *texts])) - {""}


def shared_origins(records: Iterable[Record], others: Iterable[Record]) -> list[str]:
    seen = {key for other in others for key in sentence_keys(other)}
    return [record.origin for record in records if sentence_keys(record) & seen]
