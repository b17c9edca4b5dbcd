"""The user's categories, put on the quads that the model found."""

import configparser
from collections.abc import Sequence

from spacy.tokens import Doc
from thinc.api import Config, ConfigValidationError

from ..doc.char_quad import ELEMENTS
from ..doc.quad import quad_dicts
from ..doc.storage import Window
from ..errors import AcosError
from ..topics.categories import CategoriesSetting, parse_categories
from ..topics.categorizer import Categorizer

_FIELDS = ("category", "model_category", "category_fit")


def apply_categories(
    categorizer: Categorizer, docs: Sequence[Doc], predictions: Sequence[list[Window]]
) -> None:
    """Changes the windows in place. The whole batch is encoded at once."""
    found = [
        quad | {"lang": window.lang}
        for text, windows in zip((doc.text for doc in docs), predictions, strict=True)
        for window in windows
        for quad in quad_dicts(text, [window])
    ]
    results = iter(categorizer.recategorize(found))
    for window in (window for windows in predictions for window in windows):
        window.quads = [
            quad._replace(**{name: result[name] for name in _FIELDS})
            for quad, result in zip(window.quads, results, strict=False)
        ]
        window.elements = with_category(window.elements)


def with_category(elements: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for name in ELEMENTS if name in elements or name == "category")


def check_config_can_hold(categories: CategoriesSetting) -> None:
    """A saved pipeline keeps them in config.cfg, whose syntax claims some characters."""

    def meaning(setting: CategoriesSetting) -> dict[str, str]:
        # A config doubles dollar signs, which does a description no harm.
        parsed = parse_categories(setting)
        return {c.name: " ".join([c.description, *c.examples]).replace("$", "") for c in parsed}

    try:
        saved = Config({"component": {"categories": categories}}).to_str()
        stored = Config().from_str(saved, interpolate=False).interpolate()
        is_whole = meaning(stored["component"]["categories"]) == meaning(categories)
    except (ConfigValidationError, configparser.Error, AcosError, KeyError):
        is_whole = False
    if not is_whole:
        raise AcosError(
            "spaCy's config cannot store these categories. Leave $ out of their names and ${ out "
            "of their text. If a name has one of . : = # [ then give them as a list, such as "
            '[{"name": "price: fees", "description": "charges"}, "staff"].'
        )
