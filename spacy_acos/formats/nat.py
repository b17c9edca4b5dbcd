"""GEN-NAT (Peper and Wang, 2022, section 3.2). Each of its three parts can be switched off."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from ..doc.char_quad import TERMS
from .paraphrase import paraphrase_template
from .protocol import Terms, registry
from .template import TemplateFormat, join_present


@registry.register("spacy-acos.Nat.v1")
@dataclass
class Nat(TemplateFormat):
    natural_categories: bool = True
    scan_order: bool = True
    element_order: bool = True

    def template(self, elements: Sequence[str]) -> str:
        if not self.element_order:
            return paraphrase_template(elements)
        terms = join_present(" IS ", TERMS, elements)
        category, sentiment = (join_present("", [n], elements) for n in ("category", "sentiment"))
        return " | ".join(filter(None, [category, terms and f"THE {terms}", sentiment]))

    def category_name(self, label: str, description: str) -> str:
        return description if self.natural_categories else label

    def arrange(self, quads: Sequence[Terms]) -> Sequence[Terms]:
        return sorted(quads, key=_scan_position) if self.scan_order else quads


def _scan_position(quad: Terms) -> list[float]:
    """By the last explicit term, then by the other. Wholly implicit quads come last."""
    return sorted((at[1] for at in (quad.aspect_at, quad.opinion_at) if at), reverse=True) or [inf]
