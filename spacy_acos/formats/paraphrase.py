"""PARAPHRASE (Zhang et al., 2021): equations 3 and 4 of GEN-SCL-NAT."""

from collections.abc import Sequence

from ..doc.char_quad import TERMS
from .protocol import registry
from .template import TemplateFormat, join_present

_SENTIMENT_WORDS = {"positive": "great", "neutral": "okay", "negative": "bad"}


def paraphrase_template(elements: Sequence[str]) -> str:
    clauses = (join_present(" is ", pair, elements) for pair in (("category", "sentiment"), TERMS))
    return " because ".join(filter(None, clauses))


@registry.register("spacy-acos.Paraphrase.v1")
class Paraphrase(TemplateFormat):
    implicit = {"aspect": "it", "opinion": "null"}

    def template(self, elements: Sequence[str]) -> str:
        return paraphrase_template(elements)

    def sentiment_name(self, label: str) -> str:
        return _SENTIMENT_WORDS.get(label, label)
