"""GEN-NAT's words in other element orders. Voting over orders follows MvP (Gou et al., 2023)."""

from collections.abc import Sequence
from dataclasses import dataclass

from .nat import Nat
from .protocol import registry


@registry.register("spacy-acos.NatReordered.v1")
@dataclass
class NatReordered(Nat):
    order: Sequence[str] = ("aspect", "opinion", "category", "sentiment")

    def template(self, elements: Sequence[str]) -> str:
        marks = {"aspect": "THE ", "opinion": "IS "}
        return " | ".join(f"{marks.get(n, '')}{{{n}}}" for n in self.order if n in elements)
