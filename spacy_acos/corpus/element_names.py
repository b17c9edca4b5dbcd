"""The names that people give to the elements of a quad, and so the columns that hold them."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from ..doc.char_quad import ELEMENTS, TERMS
from ..tables.vocabulary import name_key

# The best name first, for a table that has several.
_NAMES = {
    "aspect": "aspect aspectterm aspectword aspectphrase aspectspan aspecttext opiniontarget "
    "targetterm",
    "category": "category aspectcategory",
    "opinion": "opinion opinionterm opinionword opinionphrase opinionspan opiniontext "
    "opinionexpression sentimentterm sentimentword sentimentexpression",
    "sentiment": "sentiment polarity sentimentpolarity aspectsentiment aspectpolarity "
    "sentimentlabel",
    "referent": "referent antecedent",
}
# These may mean something else, so they count only where no better name is there.
_LOOSE_NAMES = {
    "aspect": "target term span aspekt aspecto aspetto aspek аспект 方面 方面词",
    "category": "topic theme kategorie catégorie categoría kategori категория 类别 カテゴリ",
    "opinion": "expression meinung opinião opinione opini мнение 观点 观点词",
    "sentiment": "label polarität polarité polaridad sentimiento sentimento sentimen тональность "
    "情感 极性",
}
_EDGES = (("start", "end"), ("from", "to"), ("begin", "end"))

# From a field of `Quad.to_dict()` to the column that holds it.
QuadColumns = dict[str, str]


def names_of(element: str, *, loose: bool = True) -> list[str]:
    """As `name_key` spells them, each followed by its plural."""
    others = _LOOSE_NAMES.get(element, "") if loose else ""
    names = map(name_key, f"{_NAMES[element]} {others}".split())
    return [
        x for name in names for x in (name, f"{name[:-1]}ies" if name[-1] == "y" else f"{name}s")
    ]


_ELEMENT_OF = {name: element for element in ELEMENTS for name in names_of(element, loose=False)}


def element_of(name: str) -> str | None:
    return _ELEMENT_OF.get(name_key(name))


def column_names(rows: Iterable[Mapping[str, Any]]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


class LabelColumns:
    """Which columns of `rows` hold labels, apart from those that are `taken`."""

    def __init__(self, rows: Sequence[Mapping[str, Any]], taken: Collection[str | None] = ()):
        columns = [name for name in column_names(rows) if name not in taken]
        found = zip_longest(*(_element_columns(element, columns) for element in _NAMES))
        quads = [{e: x for e, x in zip(_NAMES, names, strict=True) if x} for names in found] or [{}]
        by_key = {name_key(column): column for column in reversed(columns)}

        def is_numeric(key: str) -> bool:
            cells = (str(row.get(by_key[key]) or "").strip() for row in rows)
            return key in by_key and all(re.fullmatch(r"-?\d*(\.0)?", cell) for cell in cells)

        for number, fields in enumerate(quads):
            for name in (*TERMS, "sent", "referent"):
                prefixes = [name_key(fields[name])] if name in fields else []
                prefixes += [name] if number == 0 else []
                pairs = [(x + start, x + end) for x in prefixes for start, end in _EDGES]
                # SemEval's own names. A mailbox has them too, but not with numbers.
                if (number, name) == (0, "aspect") and name in fields:
                    pairs += [pair for pair in _EDGES if all(map(is_numeric, pair))]
                # Half a pair is taken too, so that its rows say what is missing.
                if pair := max(pairs, key=lambda x: len(by_key.keys() & x), default=None):
                    edges = zip((f"{name}_start", f"{name}_end"), pair, strict=True)
                    fields |= {edge: by_key[key] for edge, key in edges if key in by_key}
        used = {column for fields in quads for column in fields.values()}
        # Several where a row has several, as in aspect_1, sentiment_1, aspect_2, sentiment_2.
        self.quads: list[QuadColumns] = list(filter(None, quads))
        self.unused = [column for column in columns if column not in used]

    @property
    def passed_over(self) -> list[str]:
        """Unused columns whose names say that they hold labels."""
        return [x for x in self.unused if element_of(_stem(x)) or _stem(x) in ("label", "labels")]

    def describe(self) -> str:
        parts = []
        for element in _NAMES:
            columns = [repr(fields[element]) for fields in self.quads if element in fields]
            if columns:
                parts.append(f"{element} from {' and '.join(columns)}")
            elif element in ELEMENTS:
                parts.append(f"no {element}")
        return f"Labels: {', '.join(parts)}."


def _stem(column: str) -> str:
    return re.sub(r"\d+$", "", name_key(column))


def _element_columns(element: str, columns: list[str]) -> list[str]:
    for name in names_of(element):
        if found := [column for column in columns if _stem(column) == name]:
            return found
    return []
