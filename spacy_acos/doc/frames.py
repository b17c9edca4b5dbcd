from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc

from ..runs.results import CATEGORY_FIELDS, FLAT_FIELDS, LANG, QUAD_FIELDS, input_names
from ..runs.verdicts import Verdicts
from .quad import QuadDict

if TYPE_CHECKING:
    import pandas

Docs = Doc | Iterable[Doc | tuple[Doc, Mapping[str, Any]]]
_RESERVED = FLAT_FIELDS | {"doc"}


def to_dataframe(docs: Docs, *, wide: bool = False) -> "pandas.DataFrame":
    """A row for each quad of `docs`: `doc` (its number), `domain`, `to_dict()` and `acos_lang`.

    With `wide`, a row for each Doc: its `overall` verdict, and one for each category that any of
    the Docs mentions. A verdict is positive, negative, mixed, neutral, or missing.
    Pairs from `nlp.pipe(..., as_tuples=True)` add their context's keys as columns.
    """
    import pandas

    reviews, verdicts = list(_reviews(docs)), Verdicts()
    quads = [quad for *_, found in reviews for quad in found]
    if wide:
        verdicts.add(quads)
        added = verdicts.columns(_RESERVED)
    else:
        added = [*QUAD_FIELDS, *(name for name in CATEGORY_FIELDS if any(name in q for q in quads))]
    keys = dict.fromkeys(key for context, *_ in reviews for key in context)
    rows = [
        [number, *map(context.get, keys), domain, *cells, lang]
        for number, (context, domain, lang, found) in enumerate(reviews)
        for cells in ([verdicts.of(found)] if wide else [map(quad.get, added) for quad in found])
    ]
    names = input_names(keys, {*_RESERVED, *added}).values()
    frame = pandas.DataFrame(rows, columns=["doc", *names, "domain", *added, LANG])
    # Plain integers would turn into floats beside an implicit term's None.
    return frame.astype({name: "Int64" for name in added if QUAD_FIELDS.get(name) is int})


def _reviews(docs: Docs) -> Iterator[tuple[Mapping[str, Any], str, str, list[QuadDict]]]:
    """Each Doc's context, domain, language and quads."""
    for item in [docs] if isinstance(docs, Doc) else docs:
        doc, context = (item, {}) if isinstance(item, Doc) else item
        columns = context if isinstance(context, Mapping) else {"context": context}
        yield columns, doc._.acos_domain, doc._.acos_lang, [x.to_dict() for x in doc._.quads]
