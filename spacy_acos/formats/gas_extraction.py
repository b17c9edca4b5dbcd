"""GAS extraction style (Zhang et al., 2021, section 2.1): `(pizza, cold, negative); (…)`."""

from collections.abc import Sequence

from .protocol import registry
from .scheme import plain_words
from .template import TemplateFormat, join_present


@registry.register("spacy-acos.GasExtraction.v1")
class GasExtraction(TemplateFormat):
    separator = "; "
    empty = "None"
    implicit = {"aspect": "null", "opinion": "null"}
    spaced = False

    def template(self, elements: Sequence[str]) -> str:
        return f"({join_present(', ', ('aspect', 'opinion', 'category', 'sentiment'), elements)})"

    def category_name(self, label: str, description: str) -> str:
        return plain_words(label)
