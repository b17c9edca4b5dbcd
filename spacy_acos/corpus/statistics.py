"""What a data set holds, as in table 1 of GEN-SCL-NAT."""

from collections import Counter
from collections.abc import Sequence

from ..doc.char_quad import SPLITS, elements_of
from .record import Record, quads_of


def statistics(records: Sequence[Record]) -> dict[str, str]:
    quads = quads_of(records)
    groups = [sentence.quads for x in records if x.is_divided for sentence in x.sentences]
    groups += [x.all_quads for x in records if not x.is_divided]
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
