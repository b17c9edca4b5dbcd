"""A domain's labels, and the natural descriptions that GEN-NAT writes for them."""

import re
from dataclasses import dataclass
from typing import Annotated

from pydantic import ConfigDict, Field

from ..doc.char_quad import ELEMENTS

# Codes of the public data sets, reworded in the manner of GEN-SCL-NAT's table 6.
_NATURAL_WORDS = {
    "general": "overall",
    "miscellaneous": "other",
    "style options": "options",
    "design features": "features",
    "operation performance": "performance",
    "os": "operating system",
    "hard disc": "hard drive",
}
_Element = Annotated[str, Field(pattern=f"^({'|'.join(ELEMENTS)})$")]


@dataclass
class Scheme:
    __pydantic_config__ = ConfigDict(extra="forbid")

    categories: dict[str, str]
    sentiments: list[str]
    elements: Annotated[tuple[_Element, ...], Field(min_length=1)] = ELEMENTS
    # False for data that only helps training, which users cannot choose.
    listed: bool = True


def plain_words(label: str) -> str:
    return " ".join(re.sub(r"[#_|,;()\[\]]", " ", label.lower()).split())


def describe(label: str) -> str:
    """A `label` in words: "HARD_DISC#PRICE" becomes "the hard drive price"."""
    parts = [plain_words(part) for part in label.split("#")]
    return " ".join(["the", *(_NATURAL_WORDS.get(part, part) for part in parts)])
