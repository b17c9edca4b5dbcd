"""The user's categories, put on the quads that the model found."""

from collections.abc import Sequence

from spacy.tokens import Doc

from ..char_quad import ELEMENTS
from ..quad import quad_dicts
from ..storage import Window
from ..topics.categorizer import Categorizer

_FIELDS = ("category", "model_category", "category_fit")


def apply_categories(
    categorizer: Categorizer, docs: Sequence[Doc], predictions: Sequence[list[Window]]
) -> None:
    """Changes the windows in place. The whole batch is encoded at once."""
    pairs = zip(docs, predictions, strict=True)
    found = [quad for doc, windows in pairs for quad in quad_dicts(doc.text, windows)]
    results = iter(categorizer.recategorize(found))
    for window in (window for windows in predictions for window in windows):
        window.quads = [
            quad._replace(**{name: result[name] for name in _FIELDS})
            for quad, result in zip(window.quads, results, strict=False)
        ]
        window.elements = with_category(window.elements)


def with_category(elements: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for name in ELEMENTS if name in elements or name == "category")
