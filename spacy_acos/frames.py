from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc

from .files.results import QUAD_FIELDS, input_columns

if TYPE_CHECKING:
    import pandas


def to_dataframe(docs: Doc | Iterable[Doc | tuple[Doc, Mapping[str, Any]]]) -> "pandas.DataFrame":
    """A row for each quad: `doc` (the Doc's number), `domain`, and the fields of `to_dict()`.

    Pairs from `nlp.pipe(..., as_tuples=True)` add their context's keys as columns.
    """
    import pandas

    rows = []
    for number, item in enumerate([docs] if isinstance(docs, Doc) else docs):
        doc, context = (item, {}) if isinstance(item, Doc) else item
        own = input_columns(
            context if isinstance(context, Mapping) else {"context": context}, flat=True
        )
        shared = {"doc": number, **own, "domain": doc._.acos_domain}
        rows += [shared | quad.to_dict() for quad in doc._.quads]
    frame = pandas.DataFrame(rows, columns=None if rows else ["doc", "domain", *QUAD_FIELDS])
    # Plain integers would turn into floats beside an implicit term's None.
    return frame.astype({name: "Int64" for name, kind in QUAD_FIELDS.items() if kind is int})
